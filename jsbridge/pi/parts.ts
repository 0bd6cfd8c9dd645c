// A branch's messages as parts, for the record and recall to choose from.
// A long conversation has some hundred thousand, so they are handed over one by one, and not collected.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { ToolCall } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { convertToLlm, getLatestCompactionEntry, parseSkillBlock } from "@earendil-works/pi-coding-agent";
import type { Offer, Part } from "../module/module.ts";
import type { RecordSpec } from "../module/protocol.ts";
import { asSent, rewritesIn } from "./sent.ts";
import { textOf, wallClock } from "./transcript.ts";
import { text } from "./unchecked.ts";

/** What a compaction removed, with every edit since, and then what it kept, as it was at that time. */
export function offerRecordParts(offer: Offer, branch: SessionEntry[], { asOf, firstKept }: RecordSpec): void {
  const end = branch.findLastIndex(({ id }) => id === asOf) + 1 || branch.length;
  const found = branch.findLastIndex(({ id }, i) => i < end && id === firstKept);
  const cut = found < 0 ? end : found;
  const kept = branch.slice(cut, end);
  const [parts, rewrites] = [new Parts(offer), rewritesIn(branch)];
  parts.of(branch.slice(0, cut), rewrites, false);
  parts.of(kept, rewritesIn(kept), true);
}

/** All that has left the context, and then all that is in it. `alsoSent` is what requests hold beside the branch. */
export function offerRecallParts(offer: Offer, branch: SessionEntry[], ...alsoSent: (string | undefined)[]): void {
  const compaction = getLatestCompactionEntry(branch);
  const cut = compaction ? branch.findIndex(({ id }) => id === compaction.firstKeptEntryId || id === compaction.id) : 0;
  const [parts, rewrites] = [new Parts(offer), rewritesIn(branch)];
  parts.of(branch.slice(0, cut), rewrites, false);
  parts.of(branch.slice(cut), rewrites, true);
  for (const sent of [compaction?.summary, ...alsoSent])
    offer({ entry: "", kind: "other", live: true, text: text(sent) });
}

class Parts {
  readonly #offer: Offer;
  /** The reply that the next user message follows, and whose calls the next results answer. */
  #reply: Extract<AgentMessage, { role: "assistant" }> | undefined;

  constructor(offer: Offer) {
    this.#offer = offer;
  }

  of(entries: SessionEntry[], rewrites: ReturnType<typeof rewritesIn>, live: boolean): void {
    for (const entry of entries) {
      if (entry.type === "compaction") continue;
      for (const message of asSent(entry, rewrites)) this.#message(entry.id, message, live);
    }
  }

  #message(entry: string, message: AgentMessage, live: boolean): void {
    const offer = this.#offer;
    const at = wallClock(message.timestamp);
    switch (message.role) {
      case "system":
        return;
      case "user": {
        const said = textOf(message.content);
        const skill = parseSkillBlock(said);
        offer({ entry, at, live, kind: "user", text: skill ? skill.userMessage : said });
        if (skill)
          offer({ entry, at, live, kind: "skill", name: skill.name, key: skill.location, text: skill.content });
        this.#images(entry, at, live, message);
        if (this.#reply && !live)
          offer({
            entry,
            at,
            live,
            kind: "answered",
            key: String(Math.min(said.length, 999)),
            text: textOf(this.#reply.content),
          });
        this.#reply = undefined;
        return;
      }
      case "assistant":
        this.#reply = message;
        for (const block of message.content) {
          if (block.type === "text") offer({ entry, at, live, kind: "assistant", text: block.text });
          if (block.type === "thinking") offer({ entry, at, live, kind: "thinking", text: block.thinking });
          if (block.type === "toolCall")
            this.#call(block, { entry, at, live, kind: "toolCall", name: block.name, call: block.id });
        }
        return;
      case "toolResult": {
        const { toolName: name, toolCallId: call, isError: failed, nestedCalls } = message;
        const asked = this.#reply?.content.find((block) => block.type === "toolCall" && block.id === call);
        const key = asked?.type === "toolCall" ? text(asked.arguments.path) : undefined;
        offer({ entry, at, live, kind: "toolResult", name, key, call, failed, text: textOf(message.content) });
        this.#images(entry, at, live, message);
        for (const inner of nestedCalls?.calls ?? []) {
          const failed = inner.status !== "ok";
          this.#call(inner, {
            entry,
            at,
            live,
            kind: "toolCall",
            name: inner.name,
            call: inner.id,
            nested: true,
            failed,
          });
        }
        return;
      }
      default: {
        const key = message.role === "custom" ? text(message.customType) : undefined;
        // This is also what drops a `!!` command.
        for (const { content } of convertToLlm([message])) {
          offer({ entry, at, live, kind: "other", name: message.role, key, text: textOf(content) });
          this.#images(entry, at, live, message);
        }
      }
    }
  }

  #images(entry: string, at: number, live: boolean, message: AgentMessage): void {
    if (!("content" in message) || typeof message.content === "string") return;
    for (const block of message.content) {
      if (block.type === "image") this.#offer({ entry, at, live, kind: "image", name: block.mimeType });
    }
  }

  #call({ arguments: values }: Partial<Pick<ToolCall, "arguments">>, call: Part): void {
    if (!this.#offer(call)) return;
    const add = (key: string, value: unknown): void => {
      const members = value && typeof value === "object" ? Object.entries(value) : [];
      for (const [member, inner] of members) add(`${key}.${member}`, inner);
      if (members.length > 0) return;
      const json = typeof value !== "string";
      this.#offer({ ...call, kind: "argument", key, json, text: json ? JSON.stringify(value) : value });
    };
    for (const [key, value] of Object.entries(values ?? {})) add(key, value);
  }
}
