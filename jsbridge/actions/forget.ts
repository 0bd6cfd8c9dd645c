// /auto-compact forget.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Forget, Forgot } from "../module/protocol.ts";
import { forget, forgettable } from "../pi/hidden/forgotten.ts";
import type { Quoter } from "../pi/hidden/quoter.ts";
import { editedMessage, fatesIn } from "../pi/hidden/sent.ts";
import { joinedText } from "../pi/hidden/texts.ts";

export function forgetText(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  quoter: Quoter,
  { text, user = 0 }: Forget,
): Forgot {
  const session = ctx.sessionManager;
  const fates = fatesIn(quoter.branch);
  const said = text ? undefined : quoter.branch.filter((entry) => quoter.message(entry)?.role === "user")[user - 1];
  const texts = forgettable(said ? joinedText(editedMessage(said, fates)) : (text ?? ""));
  const found = texts.filter((gone) => forget(pi, session, gone));
  const inContext = session.buildContextEntries().filter((entry) => {
    const joined = entry.type === "compaction" ? "" : joinedText(editedMessage(entry, fates));
    return found.some((gone) => joined.includes(gone));
  });
  return { user, found: found.length > 0, tooShort: said && texts.length === 0, inContext: inContext.length };
}
