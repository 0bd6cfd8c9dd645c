// A branch's messages as parts, for the record and recall to choose from.
// A long conversation has some hundred thousand, so they are handed over one by one, and not collected.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { ImageContent, ToolCall } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { convertToLlm, getLatestCompactionEntry, parseSkillBlock } from "@earendil-works/pi-coding-agent";
import type { Offer, Part } from "../module/module.ts";
import type { RecallImage, RecordSpec } from "../module/protocol.ts";
import { CALLS_TOOLS, DROPPED, RECENT_ENTRIES } from "../module/protocol.ts";
import type { Quoter } from "./hidden/quoter.ts";
import type { Fates } from "./hidden/sent.ts";
import { fatesIn } from "./hidden/sent.ts";
import { joinedText } from "./hidden/texts.ts";
import { imagesOf, textOf, wallClock } from "./transcript.ts";
import { field, text } from "./unchecked.ts";

/** What a compaction removed, with every edit since, and then what it kept, as it was at that time. */
export function offerRecordParts(offer: Offer, quoter: Quoter, { asOf, firstKept, summary, base }: RecordSpec): void {
  const { branch } = quoter;
  const end = quoter.indexOf(asOf) + 1 || branch.length;
  const found = quoter.indexOf(firstKept);
  const cut = found < 0 ? end : Math.min(found, end);
  const [parts, kept] = [new Parts(offer, quoter), branch.slice(cut, end)];
  parts.compacted(branch.slice(0, end), cut);
  parts.of(kept, true, fatesIn(kept));
  // It is never quoted, and how it was sent is known only after the first request.
  const stored = summary ?? text(field(branch[quoter.indexOf(base)], "summary"));
  offer({ entry: "", kind: "summary", live: true, text: stored });
}

/** The branch up to an entry. */
export function offerPartsThrough(offer: Offer, quoter: Quoter, last: string): void {
  new Parts(offer, quoter).of(quoter.branch.slice(0, quoter.indexOf(last) + 1), false);
}

/** All that has left the context, and then all that is in it. `alsoSent` is what requests hold beside the branch. */
export function offerRecallParts(offer: Offer, quoter: Quoter, ...alsoSent: string[]): void {
  const { branch } = quoter;
  const compaction = getLatestCompactionEntry(branch);
  const cut = compaction ? branch.findIndex(({ id }) => id === compaction.firstKeptEntryId || id === compaction.id) : 0;
  const parts = new Parts(offer, quoter);
  parts.compacted(branch, cut);
  parts.of(branch.slice(cut), true);
  for (const sent of [quoter.summary(undefined, compaction?.id), ...alsoSent])
    offer({ entry: "", kind: "other", live: true, text: sent });
}

/** The compactions that cut before a place, by their cuts. One that was undone, edited or written again is left out. */
function compactionsBefore(branch: SessionEntry[], cut: number): Map<number, SessionEntry> {
  const compactions = branch.filter((entry) => entry.type === "compaction");
  const places = new Map(compactions.map(({ firstKeptEntryId }) => [firstKeptEntryId, cut]));
  for (const [place, { id }] of branch.entries()) if (places.has(id)) places.set(id, place);
  const standing = new Map<number, SessionEntry>();
  let limit = cut;
  for (const compaction of compactions.reverse()) {
    const place = places.get(compaction.firstKeptEntryId) ?? cut;
    if (place < limit) standing.set(place, compaction);
    limit = Math.min(place, limit);
  }
  return standing;
}

class Parts {
  readonly #offer: Offer;
  readonly #quoter: Quoter;
  /** The reply that the next user message follows, and whose calls the next results answer. */
  #reply: Extract<AgentMessage, { role: "assistant" }> | undefined;
  /** When the last reply or result was stored. A message that is older than that has waited in Pi's queue. */
  #busyUntil = "";
  #distant = false;

  constructor(offer: Offer, quoter: Quoter) {
    this.#offer = offer;
    this.#quoter = quoter;
  }

  /** All before the cut, with each earlier summary after the messages that it covered. */
  compacted(branch: SessionEntry[], cut: number): void {
    const compactions = compactionsBefore(branch, cut);
    for (const [place, entry] of branch.slice(0, cut).entries()) {
      const compaction = compactions.get(place);
      // The undo of a first compaction leaves one that covers nothing.
      if (compaction && this.#busyUntil) {
        const summary = text(field(this.#quoter.message(compaction), "summary"));
        this.#offer({ entry: compaction.id, at: wallClock(compaction.timestamp), kind: "summary", text: summary });
      }
      this.#distant = place < cut - RECENT_ENTRIES;
      this.#entry(entry, false);
    }
  }

  of(entries: SessionEntry[], live: boolean, fates?: Fates): void {
    for (const entry of entries) this.#entry(entry, live, fates);
  }

  #entry(entry: SessionEntry, live: boolean, fates?: Fates): void {
    const message = entry.type !== "compaction" && this.#quoter.message(entry, fates);
    if (!message) return;
    this.#message(entry.id, message, live);
    if (message.role === "assistant" || message.role === "toolResult") this.#busyUntil = entry.timestamp;
  }

  #message(entry: string, message: AgentMessage, live: boolean): void {
    const offer = this.#offer;
    const at = wallClock(message.timestamp);
    switch (message.role) {
      case "user": {
        const said = textOf(message.content);
        const skill = parseSkillBlock(said);
        const queued = message.timestamp < Date.parse(this.#busyUntil);
        offer({ entry, at, live, queued, kind: "user", text: skill ? skill.userMessage : said });
        if (skill)
          offer({ entry, at, live, kind: "skill", name: skill.name, key: skill.location, text: skill.content });
        this.#images(entry, at, live, message);
        this.#reply = undefined;
        return;
      }
      case "assistant": {
        this.#reply = message;
        const [distant, key] = [this.#distant, message.stopReason === CALLS_TOOLS ? CALLS_TOOLS : undefined];
        for (const block of message.content) {
          if (block.type === "text") offer({ entry, at, live, distant, kind: "assistant", key, text: block.text });
          if (block.type === "thinking") offer({ entry, at, live, kind: "thinking", text: block.thinking });
          if (block.type === "toolCall")
            this.#call(block, { entry, at, live, distant, kind: "toolCall", name: block.name, call: block.id });
        }
        return;
      }
      case "toolResult": {
        const { toolName: name, toolCallId: call, isError: failed, nestedCalls } = message;
        const asked = this.#reply?.content.find((block) => block.type === "toolCall" && block.id === call);
        const values = asked?.type === "toolCall" ? asked.arguments : undefined;
        const [key, partial] = [text(values?.path), Number(values?.offset) > 1];
        offer({ entry, at, live, kind: "toolResult", name, key, call, failed, partial, text: textOf(message.content) });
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
          const quote = (value: string) => () => this.#quoter.nested(value, heard);
          const path = text(inner.arguments?.path);
          this.#call(inner, { ...part, kind: "toolCall", key: path, quotedKey: path ? quote(path) : undefined }, quote);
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
    for (const [i, { mimeType: name }] of imagesOf(message).entries()) {
      const key = i < this.#quoter.dropped(entry) ? DROPPED : undefined;
      this.#offer({ entry, at, live, kind: "image", name, key });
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
      this.#offer({
        ...call,
        kind: "argument",
        key,
        quotedKey: undefined,
        json,
        text: quote(json ? JSON.stringify(value) : value),
      });
    };
    for (const [key, value] of Object.entries(values ?? {})) add(key, value);
  }
}

/** The image that a part stood for. */
export function imageAt(quoter: Quoter, { entry, index }: RecallImage): ImageContent | undefined {
  const holder = quoter.branch[quoter.indexOf(entry)];
  const message = holder && quoter.message(holder);
  const image = message && imagesOf(message)[index];
  // A provider refuses a request that holds an image without data.
  return image?.data && image.mimeType ? image : undefined;
}
