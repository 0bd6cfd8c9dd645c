// Pi builds each request from a copy of the conversation, which a kept request would keep alive.
import { eachString } from "../../pi/hidden/texts.ts";
import type { Session } from "../../pi/transcript.ts";

/** Shorter strings are not worth looking up. */
const WORTH_SHARING = 256;

/** Points a payload's long strings at the equal ones in the conversation's entries. No value changes. */
export function shareText(payload: unknown, session: Session): void {
  const originals = new Map<string, string>();
  eachString(session.buildContextEntries(), (text) => text.length >= WORTH_SHARING && originals.set(text, text));
  eachString(
    payload,
    (text, holder, key) => text.length >= WORTH_SHARING && Reflect.set(holder, key, originals.get(text) ?? text),
  );
}
