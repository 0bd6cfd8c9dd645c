// All that we send to a model, or store, is read through here: without what a hook hid, and what the user took back.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { judge } from "../../module/judge.ts";
import { HIDDEN, SEPARATOR, TELL_TYPE } from "../../module/protocol.ts";
import { isLine } from "../images.ts";
import { normalize } from "../normalize.ts";
import type { Session } from "../transcript.ts";
import { textOf } from "../transcript.ts";
import { field, text } from "../unchecked.ts";
import { forgottenIn } from "./forgotten.ts";
import type { Fates } from "./sent.ts";
import { editedMessage, fatesIn } from "./sent.ts";
import { hide, hideIn, joinedText, stringsIn } from "./texts.ts";

const IMAGE = /^(data:[^,]*,)?[A-Za-z0-9+/]{1000}/;

/** It reads the conversation as it stands when the quoter is made. */
export class Quoter {
  readonly branch: SessionEntry[];
  readonly #fates: Fates;
  readonly forgotten: string[];

  constructor(session: Session) {
    this.branch = session.getBranch();
    this.#fates = fatesIn(this.branch);
    this.forgotten = forgottenIn(session);
  }

  /** Whether a hook has kept anything on the branch from the model. */
  get masked(): boolean {
    return [...this.#fates.values()].some(({ note }) => note);
  }

  indexOf(id: string | undefined): number {
    return this.branch.findLastIndex((entry) => entry.id === id);
  }

  /** An entry's message as the model was first sent it. */
  message(entry: SessionEntry, fates = this.#fates, thinned = false): AgentMessage | undefined {
    const message = editedMessage(entry, fates, thinned);
    const spans = message && this.#spans(message, fates.get(entry.id)?.note);
    if (!spans) return undefined;
    return spans.length + this.forgotten.length > 0 ? hideIn(message, spans, this.forgotten) : message;
  }

  /** The messages of a part of the branch, without the images that we dropped. Pi's own projection stops at the last compaction. */
  messages(from: number, to: number): AgentMessage[] {
    return this.branch
      .slice(from, to)
      .flatMap((entry) => (entry.type !== "compaction" && this.message(entry, this.#fates, true)) || []);
  }

  /** How many of an entry's images have left the requests. They are its first. */
  dropped(id: string): number {
    const content = this.#fates.get(id)?.thinned?.content;
    return Array.isArray(content) ? content.filter(isLine).length : 0;
  }

  /** A text that no hook has seen. */
  text(unseen: string): string {
    return hide(unseen, [], this.forgotten);
  }

  /** The policy holds no text of Pi's compactions, so it may name one instead. */
  summary(summary: string | undefined, base?: string): string {
    const stored = this.branch.findLast(
      (e) => e.type === "compaction" && (summary ? e.summary === summary : e.id === base),
    );
    return stored ? (text(field(this.message(stored), "summary")) ?? HIDDEN) : this.text(summary ?? "");
  }

  /** A summary that we put into a request behind the hooks. It may hold a key that they have masked elsewhere. */
  behindHooks(summary: string): string {
    const masked = this.branch.filter(({ id }) => this.#fates.get(id)?.note);
    const stored = masked.map((entry) => joinedText(editedMessage(entry, this.#fates)));
    return withoutKeys(
      summary,
      stored,
      masked.map((entry) => joinedText(this.message(entry))),
    );
  }

  /** A pin as the messages that told the model of it were sent. It stands between their first two lines and their last. */
  pin(pin: string): string {
    const unescaped = (quoted: string) => this.text(quoted).replaceAll("<\\/", "</");
    for (const entry of this.branch.toReversed()) {
      const note = field(entry, "customType") === TELL_TYPE && this.#fates.get(entry.id)?.note;
      const message = note ? editedMessage(entry, this.#fates) : undefined;
      if (message?.role !== "custom") continue;
      const [, head = "", quoted = ""] = /^([^\n]*\n[^\n]*\n)(.*)\n/s.exec(textOf(message.content)) ?? [];
      const spans = this.#spans(message, note);
      if (unescaped(quoted) === unescaped(pin))
        return spans ? hide(quoted, spans, this.forgotten, head.length) : HIDDEN;
    }
    return this.text(pin);
  }

  /** An argument of a call that a script made. Pi never sends it, so only the words that it sent in `heard` are safe. */
  nested(value: string, heard: string): string {
    return hide(value, judge("unheard", [{ text: value }], [{ text: heard }])[0]?.spans ?? [], this.forgotten);
  }

  /** Says whether a provider's payload holds a forgotten text. Some wires spell a call's arguments as JSON. */
  revealedBy(payload: unknown): boolean {
    const spellings = this.forgotten.flatMap((gone) => [gone, JSON.stringify(gone).slice(1, -1)]);
    return spellings.length > 0 && [...stringsIn(payload)].some((s) => spellings.some((gone) => s.includes(gone)));
  }

  /** A note that cannot be read leaves its message out, rather than show what a hook has masked. */
  #spans(message: AgentMessage, note: unknown): number[] | undefined {
    if (!note) return [];
    const [hidden, changes] = [field(note, "hidden"), field(note, "changes")];
    if (Array.isArray(hidden))
      return hidden.length % 2 === 0 && hidden.every(Number.isSafeInteger) ? hidden : undefined;
    if (!changes || typeof changes !== "object") return undefined;
    // Format 2 has a copy of what was sent.
    const sent = joinedText(normalize({ ...message, ...changes }));
    const [verdict] = judge("unsent", [{ text: joinedText(message) }], [{ text: sent }]);
    return verdict?.leftOut ? undefined : (verdict?.spans ?? []);
  }
}

/** Hides the keys of a text that are somewhere in `secret`, and nowhere in `known`. */
export function withoutKeys(summary: string, secret: unknown, known: unknown): string {
  const open = stringsIn(known);
  const closed = [...stringsIn(secret)].filter((piece) => !open.has(piece));
  if (closed.length === 0) return summary;
  const evidence = [closed, [...open]].map((pieces) => ({
    text: pieces.filter((piece) => !IMAGE.test(piece)).join(SEPARATOR),
  }));
  return hide(summary, judge("keys", [{ text: summary }], evidence)[0]?.spans ?? []);
}
