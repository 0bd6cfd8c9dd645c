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
export type Said = [entry: string, message: AgentMessage];

export function textOf(content: Content): string {
  return typeof content === "string"
    ? content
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
  let reply: AgentMessage | undefined;
  for (const said of messagesOf(branch, 0, cut)) {
    const [entry, message] = said;
    yield* partsOf(said, false);
    if (message.role === "user" && reply?.role === "assistant")
      yield { entry, kind: "answered", text: textOf(reply.content) };
    if (message.role === "user" || message.role === "assistant") reply = message;
  }
  for (const said of messagesOf(then, cut, then.length)) yield* partsOf(said, true);
}

/** All that has left the context, and then all that is in it. `alsoSent` is what requests hold beside the branch. */
export function* recallParts(branch: SessionEntry[], ...alsoSent: (string | undefined)[]): Generator<Part> {
  const compaction = getLatestCompactionEntry(branch);
  const kept = compaction
    ? branch.findIndex(({ id }) => id === compaction.firstKeptEntryId || id === compaction.id)
    : 0;
  for (const said of messagesOf(branch, 0, kept)) yield* partsOf(said, false);
  for (const said of messagesOf(branch, kept, branch.length)) yield* partsOf(said, true);
  for (const sent of [compaction?.summary, ...alsoSent])
    yield { entry: "", kind: "other", live: true, text: text(sent) };
}

function partsOf([entry, message]: Said, live: boolean): Part[] {
  const at = wallClock(message.timestamp);
  const origin = { entry, at, live };
  const images = imagesOf(message).map((image): Part => ({ kind: "image", name: image.mimeType, ...origin }));
  switch (message.role) {
    case "user": {
      const said = textOf(message.content);
      const skill = parseSkillBlock(said);
      if (!skill) return [{ kind: "user", text: said, ...origin }, ...images];
      return [
        { kind: "user", text: skill.userMessage, ...origin },
        { kind: "skill", name: skill.name, key: skill.location, text: skill.content, ...origin },
        ...images,
      ];
    }
    case "assistant":
      return message.content.flatMap((block): Part[] => {
        if (block.type === "text") return [{ kind: "assistant", text: block.text, ...origin }];
        if (block.type === "thinking") return [{ kind: "thinking", text: block.thinking, ...origin }];
        return block.type === "toolCall" ? callParts(block, origin) : [];
      });
    case "toolResult": {
      const { toolName: name, toolCallId: call, isError: failed, nestedCalls } = message;
      const nested = (nestedCalls?.calls ?? []).flatMap((inner) =>
        callParts(inner, { nested: true, failed: inner.status !== "ok", ...origin }),
      );
      return [
        { kind: "toolResult", name, call, failed, text: textOf(message.content), ...origin },
        ...images,
        ...nested,
      ];
    }
    default: {
      const key = message.role === "custom" ? text(message.customType) : undefined;
      // This is also what drops a `!!` command.
      return convertToLlm([message]).flatMap(({ content }): Part[] => [
        { kind: "other", name: message.role, key, text: textOf(content), ...origin },
        ...images,
      ]);
    }
  }
}

function callParts(
  { id: call, name, arguments: values }: Pick<ToolCall, "id" | "name"> & { arguments?: object },
  origin: Origin,
): Part[] {
  const parts: Part[] = [{ kind: "toolCall", name, call, ...origin }];
  const add = (key: string, value: unknown): void => {
    const members = value && typeof value === "object" ? Object.entries(value) : [];
    for (const [member, inner] of members) add(`${key}.${member}`, inner);
    if (members.length > 0) return;
    const json = typeof value !== "string";
    parts.push({ kind: "argument", name, call, key, json, text: json ? JSON.stringify(value) : value, ...origin });
  };
  for (const [key, value] of Object.entries(values ?? {})) add(key, value);
  return parts;
}
