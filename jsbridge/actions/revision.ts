// The user's undo, redo and edit, for as long as Pi has yet to store them.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Edit, Edited, Overlay } from "../module/protocol.ts";
import type { Quoter } from "../pi/hidden/quoter.ts";

/** Puts the overlay's summary and messages in place of a request's summary. */
export function overlaid(messages: AgentMessage[], overlay: Overlay, quoter: Quoter): AgentMessage[] {
  const summary = quoter.behindHooks(quoter.summary(overlay.summary, overlay.base));
  const [from, until] = [quoter.indexOf(overlay.from), quoter.indexOf(overlay.until)];
  const back = from < 0 || until < 0 ? [] : quoter.messages(from, until);
  return messages.flatMap((m) => (m.role === "compactionSummary" ? [{ ...m, summary }, ...back] : [m]));
}

export async function edit(
  ctx: ExtensionContext,
  { title, text, base, target }: Edit,
  quoter: Quoter,
): Promise<Edited> {
  const shown = quoter.summary(text, base);
  const saved = await ctx.ui.editor(title, shown);
  // The policy knows a prepared summary by its stored text.
  const original = text || shown;
  return { target, original, text: saved === shown ? original : saved };
}
