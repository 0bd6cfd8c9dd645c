// A branch's messages as parts, for the record and recall to choose from.
// A long conversation has some hundred thousand, so they are handed over one by one, and not collected.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { ToolCall } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { convertToLlm, getLatestCompactionEntry, parseSkillBlock } from "@earendil-works/pi-coding-agent";
import type { Offer, Part } from "../module/module.ts";
import type { RecordSpec } from "../module/protocol.ts";
import type { Quoter } from "./hidden/quoter.ts";
import type { Fates } from "./hidden/sent.ts";
import { fatesIn } from "./hidden/sent.ts";
import { joinedText } from "./hidden/texts.ts";
import { textOf, wallClock } from "./transcript.ts";
import { text } from "./unchecked.ts";

/** What a compaction removed, with every edit since, and then what it kept, as it was at that time. */
export function offerRecordParts(offer: Offer, quoter: Quoter, { asOf, firstKept }: RecordSpec): void {
  const { branch } = quoter;
  const end = quoter.indexOf(asOf) + 1 || branch.length;
  const found = quoter.indexOf(firstKept);
  const cut = found < 0 ? end : Math.min(found, end);
  const [parts, kept] = [new Parts(offer, quoter), branch.slice(cut, end)];
  parts.of(branch.slice(0, cut), false);
  parts.of(kept, true, fatesIn(kept));
}

/** All that has left the context, and then all that is in it. `alsoSent` is what requests hold beside the branch. */
export function offerRecallParts(offer: Offer, quoter: Quoter, ...alsoSent: string[]): void {
  const { branch } = quoter;
  const compaction = getLatestCompactionEntry(branch);
  const cut = compaction ? branch.findIndex(({ id }) => id === compaction.firstKeptEntryId || id === compaction.id) : 0;
  const parts = new Parts(offer, quoter);
  parts.of(branch.slice(0, cut), false);
  parts.of(branch.slice(cut), true);
  for (const sent of [quoter.summary(undefined, compaction?.id), ...alsoSent])
    offer({ entry: "", kind: "other", live: true, text: sent });
}

class Parts {
  readonly #offer: Offer;
  readonly #quoter: Quoter;
  /** The reply that the next user message follows, and whose calls the next results answer. */
  #reply: Extract<AgentMessage, { role: "assistant" }> | undefined;

  constructor(offer: Offer, quoter: Quoter) {
    this.#offer = offer;
    this.#quoter = quoter;
  }

  of(entries: SessionEntry[], live: boolean, fates?: Fates): void {
    for (const entry of entries) {
      const message = entry.type !== "compaction" && this.#quoter.message(entry, fates);
      if (message) this.#message(entry.id, message, live);
    }
  }

  #message(entry: string, message: AgentMessage, live: boolean): void {
    const offer = this.#offer;
    const at = wallClock(message.timestamp);
    switch (message.role) {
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
        if (!nestedCalls) return;
        const script = asked && this.#reply && { ...this.#reply, content: [asked] };
        const heard = `${joinedText(script)}\n${joinedText(message)}`;
        for (const inner of nestedCalls.calls) {
          const part = {
            entry,
            at,
            live,
            name: inner.name,
            call: inner.id,
            nested: true,
            failed: inner.status !== "ok",
          };
          this.#call(inner, { ...part, kind: "toolCall" }, (value) => () => this.#quoter.nested(value, heard));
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

  #call(
    { arguments: values }: Partial<Pick<ToolCall, "arguments">>,
    call: Part,
    quote = (value: string): Part["text"] => value,
  ): void {
    if (!this.#offer(call)) return;
    const add = (key: string, value: unknown): void => {
      const members = value && typeof value === "object" ? Object.entries(value) : [];
      for (const [member, inner] of members) add(`${key}.${member}`, inner);
      if (members.length > 0) return;
      const json = typeof value !== "string";
      this.#offer({ ...call, kind: "argument", key, json, text: quote(json ? JSON.stringify(value) : value) });
    };
    for (const [key, value] of Object.entries(values ?? {})) add(key, value);
  }
}
