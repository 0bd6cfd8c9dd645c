// The user's undo, redo and edit, for as long as Pi has yet to store them.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Edit, Edited, Overlay } from "../module/protocol.ts";
import { messagesOf } from "../pi/transcript.ts";
import { field, text } from "../pi/unchecked.ts";

/** The policy holds no text of Pi's compactions, so it may name one instead. */
export const summaryText = (ctx: ExtensionContext, summary: string | undefined, base: string | undefined): string =>
  summary || (text(field(ctx.sessionManager.getEntry(base ?? ""), "summary")) ?? "");

/** Returns what puts the overlay's summary and messages in place of a request's summary. */
export function overlayOf(ctx: ExtensionContext, overlay: Overlay) {
  if (!overlay.from) return undefined;
  const summary = summaryText(ctx, overlay.summary, overlay.base);
  return (messages: AgentMessage[]): AgentMessage[] => {
    // The branch is read for each request, since an edit may have come in between.
    const branch = ctx.sessionManager.getBranch();
    const until = branch.findIndex((entry) => entry.id === overlay.until);
    const from = branch.findIndex((entry) => entry.id === overlay.from);
    const back = from < 0 || until < 0 ? [] : Array.from(messagesOf(branch, from, until), ([, message]) => message);
    return messages.flatMap((m) => (m.role === "compactionSummary" ? [{ ...m, summary }, ...back] : [m]));
  };
}

export async function edit(ctx: ExtensionContext, { title, text, base, target }: Edit): Promise<Edited> {
  const original = summaryText(ctx, text, base);
  return { target, original, text: await ctx.ui.editor(title, original) };
}
