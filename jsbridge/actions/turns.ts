// Reports replies and the ends of turns, for as long as the policy wants to hear of them.
import type { ExtensionAPI, ExtensionContext, TurnEndEvent, TurnEndEventResult } from "@earendil-works/pi-coding-agent";
import type { Compaction } from "../module/protocol.ts";
import type { Send } from "../module/send.ts";
import { normalize } from "../pi/normalize.ts";
import { reply } from "../pi/outline.ts";
import { unsubscribeIfPossible } from "../pi/versions.ts";
import { dropImages } from "./images.ts";

/** The fields that a draft and a hook's result have in common. */
export const piCompaction = ({ summary, firstKept, details, usage }: Compaction) => ({
  summary,
  firstKeptEntryId: firstKept,
  details: { autoCompact: details },
  usage,
});

/** Returns the function that stops listening. */
export function watchTurns(pi: ExtensionAPI, send: Send): () => void {
  let watching = true;
  const unsubscribes = [
    pi.on("turn_end", (event, ctx) => (watching ? turnEnded(pi, event, ctx, send) : undefined)),
    pi.on("message_end", async ({ message }) => {
      if (watching && message.role === "assistant")
        await send({ type: "replied", body: { reply: reply("", normalize(message)) } });
    }),
  ];
  return () => {
    watching = false;
    for (const unsubscribe of unsubscribes) unsubscribeIfPossible(unsubscribe);
  };
}

async function turnEnded(
  pi: ExtensionAPI,
  event: TurnEndEvent,
  ctx: ExtensionContext,
  send: Send,
): Promise<TurnEndEventResult | undefined> {
  const { message, entries = [] } = event;
  const stop = message.role === "assistant" && !ctx.signal?.aborted ? message.stopReason : "aborted";
  const edited = entries.flatMap((draft) => (draft.type === "context_edit" ? [draft.targetId] : []));
  const contested = entries.some((draft) => draft.type === "compaction");
  const { commit, drop } = await send({ type: "turnEnded", body: { stop, contested, edited } });
  const drafts = drop ? [...entries, ...dropImages(pi, ctx.sessionManager, event, drop)] : entries;
  if (!commit) return drop && { entries: drafts };
  const omission = commit.omit ? [{ type: "context_edit" as const, targetId: commit.omit, replacement: null }] : [];
  return { entries: [...drafts, ...omission, { type: "compaction", ...piCompaction(commit.compaction) }] };
}
