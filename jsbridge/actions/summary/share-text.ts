// Pi builds each request from a copy of the conversation, which a kept request would keep alive.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

/** Shorter strings are not worth looking up. */
const WORTH_SHARING = 256;

/** Points a payload's long strings at the equal ones in the conversation's entries. No value changes. */
export function shareText(payload: unknown, session: ExtensionContext["sessionManager"]): void {
  try {
    const originals = new Map<string, string>();
    eachLongString(session.buildContextEntries(), (value) => originals.set(value, value));
    eachLongString(payload, (value, holder, key) => Reflect.set(holder, key, originals.get(value) ?? value));
  } catch {
    // Another extension's value may be circular, and then the copy stays.
  }
}

function eachLongString(holder: unknown, visit: (value: string, holder: object, key: string) => void): void {
  if (typeof holder !== "object" || holder === null || ArrayBuffer.isView(holder)) return;
  for (const [key, value] of Object.entries(holder)) {
    if (typeof value !== "string") eachLongString(value, visit);
    else if (value.length >= WORTH_SHARING) visit(value, holder, key);
  }
}
