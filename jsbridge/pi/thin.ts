// Most of a long conversation is replies and results that the record does not want, or wants only the last of.
// Making parts of them all would hold up the first answer, so they are dropped after a glance.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { WantOf } from "../module/module.ts";
import type { TranscriptWant } from "../module/protocol.ts";
import type { Rewrites } from "./sent.ts";
import { asSent } from "./sent.ts";

/** A message and a block as a file may hold them. Whatever has another shape is kept, to be read with care. */
type Glance = { role?: unknown; content?: unknown; nestedCalls?: unknown } & Record<string, unknown>;
type Block = {
  type?: unknown;
  text?: unknown;
  id?: unknown;
  name?: unknown;
  arguments?: { path?: unknown } | null;
} | null;

/** The entries that give the same record as all of them. */
export function thinned(entries: SessionEntry[], rewrites: Rewrites, wantOf: WantOf): SessionEntry[] {
  const kept = new Set<number>();
  /** Each place comes with that of the reply before it, which holds its question or its call. */
  const last = new Map<TranscriptWant, [number, number]>();
  let reply = -1;
  let blocks: Block[] = [];
  entries.forEach((entry, place) => {
    const sent = entry.type === "message" && (rewrites.has(entry.id) ? asSent(entry, rewrites)[0] : entry.message);
    const message = (sent || {}) as Glance;
    if (message.role === "assistant") {
      reply = place;
      blocks = Array.isArray(message.content) ? message.content : [];
      if (blocks.some((block) => isWantedCall(block, wantOf))) kept.add(place);
      return;
    }
    const want = message.role === "toolResult" ? wantOfResult(message, blocks, wantOf) : undefined;
    if (want?.last) last.set(want, [reply, place]);
    else if (!want || want.part) {
      kept.add(place);
      if (needsReply(message, wantOf)) kept.add(reply);
    }
    if (message.role === "user") blocks = [];
  });
  for (const place of [reply, ...last.values()].flat()) kept.add(place);
  return entries.filter((_, place) => kept.has(place));
}

const isWantedCall = (block: Block, wantOf: WantOf) =>
  block?.type === "toolCall" &&
  (typeof block.name !== "string" || wantOf({ entry: "", kind: "toolCall", name: block.name }).part);

function wantOfResult(result: Glance, blocks: Block[], wantOf: WantOf): TranscriptWant | undefined {
  const { toolName: name, toolCallId: id, isError, nestedCalls } = result;
  if (nestedCalls || typeof name !== "string" || typeof id !== "string" || !id) return undefined;
  const path = blocks.find((block) => block?.type === "toolCall" && block.id === id)?.arguments?.path;
  const key = typeof path === "string" ? path : undefined;
  return wantOf({ entry: "", kind: "toolResult", name, key, failed: Boolean(isError) });
}

/** What a prompt answered is wanted only up to some length of the prompt. */
function needsReply({ role, content }: Glance, wantOf: WantOf): boolean {
  const first: Block = role === "user" && Array.isArray(content) ? content[0] : null;
  if (first?.type !== "text" || typeof first.text !== "string") return true;
  return wantOf({ entry: "", kind: "answered", key: lengthKey(first.text) }).part === true;
}

/** Long texts share a key, so that the module is asked once for them all. */
export const lengthKey = (said: string): string => String(Math.min(said.length, 999));
