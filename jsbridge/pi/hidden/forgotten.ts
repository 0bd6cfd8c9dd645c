// The texts that the user has taken back. Each is stored as a place in the conversation, and never as a copy.
import type { ExtensionAPI, SessionEntry } from "@earendil-works/pi-coding-agent";
import { LEAST_FORGOTTEN, SEPARATOR } from "../../module/protocol.ts";
import { messagesIn, normalize } from "../normalize.ts";
import type { Session } from "../transcript.ts";
import { STORED_TYPE } from "../transcript.ts";
import { field, text, whole } from "../unchecked.ts";
import { noteIn, SENT_TYPE } from "./sent.ts";
import { joinedText } from "./texts.ts";

/** All of an entry that can reach a model through us. */
function entryText(entry: SessionEntry): string {
  if (entry.type === "context_edit")
    return joinedText(normalize({ role: "user", content: entry.replacement?.content ?? [], timestamp: 0 } as never));
  if (entry.type !== "custom") return joinedText(messagesIn(entry).at(-1));
  if (entry.customType !== STORED_TYPE) return "";
  const summary = field(field(entry.data, "checkpoint") ?? field(entry.data, "revision"), "summary");
  return [summary ?? field(entry.data, "pins")].flat().join(SEPARATOR);
}

/** Those of a message's texts that are long enough to be forgotten. */
export const forgettable = (joined: string): string[] =>
  joined.split(SEPARATOR).filter((piece) => Array.from(piece.trim().slice(0, 99)).length >= LEAST_FORGOTTEN);

/**
 * A fork may end before our notes, and Pi loads the extension anew for it. So its texts stay in the process,
 * under its id. There they also hide a text that the fork has no place for yet.
 */
const shared = globalThis as { compactAheadForgotten?: Map<string, string[]> };
shared.compactAheadForgotten ??= new Map();
export const inherited = shared.compactAheadForgotten;

export const forgottenIn = (session: Session): string[] => [
  ...new Set([...storedIn(session), ...(inherited.get(session.getSessionId()) ?? [])]),
];

/** They are read from every branch, so that they hold after a move in the tree. */
const storedIn = (session: Session): string[] =>
  session.getEntries().flatMap((entry) => {
    const place = field(noteIn(entry), "forgotten");
    const holder = Array.isArray(place) && session.getEntry(text(field(noteIn(entry), "entry")) ?? "");
    return holder ? forgettable(entryText(holder).slice(whole(place[0]), whole(place[1]))) : [];
  });

/** Stores where a text is first found, and says whether it is. A fork copies one branch, so the present one comes first. */
export function forget(pi: ExtensionAPI, session: Session, gone: string): boolean {
  if (storedIn(session).includes(gone)) return true;
  const holder = [...session.getBranch(), ...session.getEntries()].find((entry) => entryText(entry).includes(gone));
  if (!holder) return false;
  const from = entryText(holder).indexOf(gone);
  pi.appendEntry(SENT_TYPE, { v: 1, entry: holder.id, forgotten: [from, from + gone.length] });
  return true;
}
