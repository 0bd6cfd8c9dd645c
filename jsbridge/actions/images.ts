// Takes images out of the requests, at the end of a turn.
import type { ExtensionAPI, SessionEntry, TurnEndEvent } from "@earendil-works/pi-coding-agent";
import type { DropImages } from "../module/protocol.ts";
import { editedMessage, fatesIn } from "../pi/hidden/sent.ts";
import { lineFor, sealed } from "../pi/images.ts";
import type { Session } from "../pi/transcript.ts";

type Drafts = TurnEndEvent["entries"];

export function dropImages(pi: ExtensionAPI, session: Session, turn: TurnEndEvent, order: DropImages): Drafts {
  // An edit replaces all earlier ones, so ours must build on those that other extensions have only just proposed.
  const fates = fatesIn([...session.getBranch(), ...(turn.entries as SessionEntry[])]);
  const drafts = order.from.flatMap(({ entry: id, count }): Drafts => {
    const entry = session.getEntry(id);
    const message = entry && editedMessage(entry, fates, true);
    if (!message || message.role === "assistant" || !("content" in message) || typeof message.content === "string")
      return [];
    const content = message.content.map((b) =>
      b.type === "image" && count-- > 0 ? lineFor(b, id, !!order.recall) : b,
    );
    return [{ type: "context_edit", targetId: id, replacement: sealed(content) }];
  });
  if (!order.retry) return drafts;
  resume(pi);
  // With the error omitted, Pi does not compact for it.
  return [...drafts, { type: "context_edit", targetId: turn.messageEntryId, replacement: null }];
}

/** Pi ends a run at an error, unless it tries again by itself. */
function resume(pi: ExtensionAPI): void {
  const stop = () => void unsubscribes.map((unsubscribe) => unsubscribe());
  const unsubscribes: (() => void)[] = [
    pi.on("agent_before_settle", ({ context }) => (context.canContinue ? { continue: true } : undefined)),
    pi.on("turn_start", stop),
    pi.on("agent_settled", stop),
  ];
}
