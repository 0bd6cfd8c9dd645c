// Other extensions' `context` hooks can mask or remove a message on its way to the model, and Pi stores it as it was.
// So we note which spans of it were not sent the first time. Later changes, such as a pruner's, do not count.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { ExtensionAPI, SessionEntry } from "@earendil-works/pi-coding-agent";
import { judge } from "../../module/judge.ts";
import type { Replacement } from "../images.ts";
import { isSealed } from "../images.ts";
import { messagesIn, normalize } from "../normalize.ts";
import type { Session } from "../transcript.ts";
import { entriesSince, sentEntries } from "../transcript.ts";
import { field, quietly, text } from "../unchecked.ts";
import { joinedText } from "./texts.ts";

export const SENT_TYPE = "auto-compact-sent";

/** The data of an entry of that type. */
export const noteIn = (entry: SessionEntry): unknown =>
  entry.type === "custom" && entry.customType === SENT_TYPE ? entry.data : undefined;

/** What has become of each entry: another's newest context edit, our note on how that was sent, and our own edit since. */
export type Fates = Map<string, { edit?: Replacement | null; note?: unknown; thinned?: Replacement }>;

export function fatesIn(entries: SessionEntry[]): Fates {
  const fates: Fates = new Map();
  for (const entry of entries) {
    const note = noteIn(entry);
    const id = text(field(note, "entry"));
    if (entry.type === "context_edit") {
      const { targetId, replacement: edit } = entry;
      fates.set(targetId, isSealed(edit) ? { ...fates.get(targetId), thinned: edit } : { edit });
    } else if (id && !field(note, "forgotten")) fates.set(id, { ...fates.get(id), note });
  }
  return fates;
}

/** It has the images that we took out of the requests, unless it is asked for `thinned`. */
export function editedMessage(entry: SessionEntry, fates: Fates, thinned = false): AgentMessage | undefined {
  const fate = fates.get(entry.id);
  const message = messagesIn(entry, (thinned && fate?.thinned) || fate?.edit).at(-1);
  return message?.role === "system" ? undefined : message;
}

/** Compares the messages that this request is the first to hold with their entries. Says whether any differed. */
export function noteFirstSending(pi: ExtensionAPI, session: Session, request: AgentMessage[]): boolean {
  const texts: string[] = [];
  const textAt = (i: number) => (texts[i] ??= joinedText(request[i] && normalize(request[i])));
  const missing = freshMessages(session).filter(
    ({ text }) => text && request.findLastIndex((_, i) => textAt(i) === text) < 0,
  );
  if (missing.length === 0) return false;

  const context = sentEntries(session);
  const altered = missing.filter(({ id }) => context.some((entry) => entry.id === id));
  const fates = fatesIn(context);
  const stored = new Set(context.map((entry) => joinedText(editedMessage(entry, fates))));
  const changed = request.flatMap((m, i) => (stored.has(textAt(i)) ? [] : [{ key: keyOf(m), text: textAt(i) }]));
  // If comparing fails, the messages count as left out.
  const verdicts = quietly(() => judge("unsent", altered, changed));
  for (const [i, { id }] of altered.entries()) {
    const { leftOut, spans } = verdicts?.[i] ?? { leftOut: true };
    if (leftOut || spans) pi.appendEntry(SENT_TYPE, { v: 1, entry: id, hidden: spans });
  }
  return true;
}

const isAnswer = (entry: SessionEntry) =>
  ["stop", "toolUse", "length"].includes(String(field(field(entry, "message"), "stopReason")));

/** The last reply that the model gave, and what was added or edited since, unless an earlier attempt has noted it. */
function freshMessages(session: Session): { id: string; key: string; text: string }[] {
  const tail = entriesSince(session, isAnswer);
  const fates = fatesIn(tail);
  const reply = tail[0] ? tail[0].parentId : session.getLeafId();
  const edited = [...fates].flatMap(([id, { edit }]) => (edit ? [id] : []));
  return [...new Set([reply ?? "", ...tail.map(({ id }) => id), ...edited])].flatMap((id) => {
    const entry = session.getEntry(id);
    const message = entry && !fates.get(id)?.note && editedMessage(entry, fates);
    return message ? [{ id, key: keyOf(message), text: joinedText(message) }] : [];
  });
}

/** A request's messages have no ids, and only some have the time of their entry. */
function keyOf(message: AgentMessage): string {
  const content = field(message, "content");
  const call = Array.isArray(content) ? content.find((block) => field(block, "type") === "toolCall") : undefined;
  const id = field(message, "toolCallId") ?? field(call, "id") ?? field(message, "customType");
  return `${message.role} ${id ?? ("summary" in message ? "" : message.timestamp)}`;
}
