// A branch's messages for the summarizer, and the same as parts for the record and recall to choose from.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { ImageContent, ToolCall } from "@earendil-works/pi-ai";
import type { ContextEditEntry, SessionEntry } from "@earendil-works/pi-coding-agent";
import { convertToLlm, getLatestCompactionEntry, parseSkillBlock } from "@earendil-works/pi-coding-agent";
import type { Part } from "./module.ts";
import type { RecordSpec } from "./protocol.ts";
import { asSent, rewritesIn } from "./sent.ts";
import { text, whole } from "./unchecked.ts";

type Content = NonNullable<ContextEditEntry["replacement"]>["content"];
/** What all the parts of a message, or of a call, have in common. */
type Origin = Omit<Part, "kind">;
/** The `path` argument of each call that has yet to get its result. */
type Paths = Map<string, string | undefined>;
export type Said = [entry: string, message: AgentMessage];

export function textOf(content: Content): string {
  if (typeof content === "string") return content;
  const [first] = content;
  return content.length === 1 && first?.type === "text"
    ? first.text
    : content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}

export function imagesOf(message: AgentMessage): ImageContent[] {
  const blocks: Content = "content" in message ? message.content : [];
  return typeof blocks === "string" ? [] : blocks.filter((block) => block.type === "image");
}

/** A moment as the user's clock showed it, since the module knows no time zones. */
export function wallClock(timestamp: string | number): number {
  const time = new Date(timestamp || Number.NaN);
  return whole(time.getTime() - time.getTimezoneOffset() * 60_000);
}

/** The messages of branch[from:to] as the model was first sent them. Pi's own projection stops at the last compaction. */
export function* messagesOf(branch: SessionEntry[], from: number, to: number): Generator<Said> {
  const rewrites = rewritesIn(branch);
  for (const entry of branch.slice(from, to)) {
    if (entry.type === "compaction") continue;
    for (const message of asSent(entry, rewrites)) {
      if (message.role !== "system") yield [entry.id, message];
    }
  }
}

/** What a compaction removed, with every edit since, and then what it kept, as it was at that time. */
export function* recordParts(branch: SessionEntry[], { asOf, firstKept }: RecordSpec): Generator<Part> {
  const then = branch.slice(0, branch.findLastIndex(({ id }) => id === asOf) + 1 || undefined);
  const found = then.findLastIndex(({ id }) => id === firstKept);
  const cut = found < 0 ? then.length : found;
  const paths: Paths = new Map();
  let reply: AgentMessage | undefined;
  for (const said of messagesOf(branch, 0, cut)) {
    const [entry, message] = said;
    yield* partsOf(said, false, paths);
    if (message.role === "user" && reply?.role === "assistant")
      yield { entry, kind: "answered", text: textOf(reply.content) };
    if (message.role === "user" || message.role === "assistant") reply = message;
  }
  for (const said of messagesOf(then, cut, then.length)) yield* partsOf(said, true, paths);
}

/** All that has left the context, and then all that is in it. `alsoSent` is what requests hold beside the branch. */
export function* recallParts(branch: SessionEntry[], ...alsoSent: (string | undefined)[]): Generator<Part> {
  const paths: Paths = new Map();
  const compaction = getLatestCompactionEntry(branch);
  const kept = compaction
    ? branch.findIndex(({ id }) => id === compaction.firstKeptEntryId || id === compaction.id)
    : 0;
  for (const said of messagesOf(branch, 0, kept)) yield* partsOf(said, false, paths);
  for (const said of messagesOf(branch, kept, branch.length)) yield* partsOf(said, true, paths);
  for (const sent of [compaction?.summary, ...alsoSent])
    yield { entry: "", kind: "other", live: true, text: text(sent) };
}

// The parts are spelled out, not spread from one object, since a long conversation has so many.
function partsOf([entry, message]: Said, live: boolean, paths: Paths): Part[] {
  const at = wallClock(message.timestamp);
  const images = imagesOf(message).map((image): Part => ({ entry, at, live, kind: "image", name: image.mimeType }));
  switch (message.role) {
    case "user": {
      const said = textOf(message.content);
      const skill = parseSkillBlock(said);
      if (!skill) return [{ entry, at, live, kind: "user", text: said }, ...images];
      return [
        { entry, at, live, kind: "user", text: skill.userMessage },
        { entry, at, live, kind: "skill", name: skill.name, key: skill.location, text: skill.content },
        ...images,
      ];
    }
    case "assistant": {
      const parts: Part[] = [];
      for (const block of message.content) {
        if (block.type === "text") parts.push({ entry, at, live, kind: "assistant", text: block.text });
        if (block.type === "thinking") parts.push({ entry, at, live, kind: "thinking", text: block.thinking });
        if (block.type !== "toolCall") continue;
        paths.set(block.id, text(block.arguments.path));
        addCall(parts, block, { entry, at, live });
      }
      return parts;
    }
    case "toolResult": {
      const { toolName: name, toolCallId: call, isError: failed, nestedCalls } = message;
      const key = paths.get(call);
      paths.delete(call);
      const parts: Part[] = [
        { entry, at, live, kind: "toolResult", name, key, call, failed, text: textOf(message.content) },
        ...images,
      ];
      for (const inner of nestedCalls?.calls ?? []) {
        addCall(parts, inner, { entry, at, live, nested: true, failed: inner.status !== "ok" });
      }
      return parts;
    }
    default: {
      const key = message.role === "custom" ? text(message.customType) : undefined;
      // This is also what drops a `!!` command.
      return convertToLlm([message]).flatMap(({ content }): Part[] => [
        { entry, at, live, kind: "other", name: message.role, key, text: textOf(content) },
        ...images,
      ]);
    }
  }
}

function addCall(
  parts: Part[],
  { id: call, name, arguments: values }: Pick<ToolCall, "id" | "name"> & { arguments?: object },
  { entry, at, live, nested, failed }: Origin,
): void {
  parts.push({ entry, at, live, nested, failed, kind: "toolCall", name, call });
  const add = (key: string, value: unknown): void => {
    const members = value && typeof value === "object" ? Object.entries(value) : [];
    for (const [member, inner] of members) add(`${key}.${member}`, inner);
    if (members.length > 0) return;
    const json = typeof value !== "string";
    parts.push({
      entry,
      at,
      live,
      nested,
      failed,
      kind: "argument",
      name,
      call,
      key,
      json,
      text: json ? JSON.stringify(value) : value,
    });
  };
  for (const [key, value] of Object.entries(values ?? {})) add(key, value);
}
