// Pi's session entries as the policy sees them: ids and sizes, without the text.
import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { calculateContextTokens, estimateTokens } from "@earendil-works/pi-coding-agent";
import type { Billed, Entry, Input } from "../module/protocol.ts";
import { messagesIn, normalize } from "./normalize.ts";
import { textOf, wallClock } from "./transcript.ts";
import { field, finite, text, whole } from "./unchecked.ts";

export const STORED_TYPE = "auto-compact";
export const DOOM_MARKER = "doom-autocompact-context";

/** A conversation of more entries than this is first sent without its old replies, tool results and summaries. */
const ABRIDGE_ABOVE = 5000;

/** Remembers how much of the branch a machine has been sent. */
export class BranchCursor {
  #leaf: string | null | undefined;
  #mayAbridge: boolean;
  #again: boolean;
  /** Says that the machine lacks old messages, which only the user's commands need. */
  abridged = false;

  constructor(reading: "first" | "moved" | "again") {
    this.#mayAbridge = reading === "first";
    this.#again = reading === "again";
  }

  /** What the branch has gained since the last call, or all of it if the old leaf is no longer on it. */
  advance(session: ExtensionContext["sessionManager"]): Pick<Input, "whole" | "again" | "entries"> {
    const gained: SessionEntry[] = [];
    let entry = session.getLeafEntry();
    for (; entry && entry.id !== this.#leaf; entry = entry.parentId ? session.getEntry(entry.parentId) : undefined) {
      gained.push(entry);
    }
    gained.reverse();
    const whole = entry === undefined && this.#leaf !== null;
    const start = whole && this.#mayAbridge && gained.length > ABRIDGE_ABOVE ? recentStart(gained) : 0;
    if (whole) this.abridged = start > 0;
    const again = this.#again || undefined;
    this.#leaf = session.getLeafId();
    this.#mayAbridge = this.#again = false;
    const recent = gained.slice(start).map((e) => outline(e, session));
    return { whole, again, entries: abridge(gained.slice(0, start), session).concat(recent) };
  }
}

const isStored = (entry: SessionEntry, kind: string) =>
  entry.type === "custom" && entry.customType === STORED_TYPE && Boolean(field(entry.data, kind));

const isPast = (entry: SessionEntry) =>
  entry.type === "message"
    ? entry.message?.role !== "user"
    : entry.type === "compaction" || ["checkpoint", "note", "revision"].some((kind) => isStored(entry, kind));

/** Leaves out replies, results and all about old compactions. Prompts in a row become one, since only their size counts. */
function abridge(old: SessionEntry[], session: ExtensionContext["sessionManager"]): Entry[] {
  const entries: Entry[] = [];
  for (const entry of old) {
    if (isPast(entry)) continue;
    const [before, next] = [entries.at(-1), outline(entry, session)];
    if (before?.kind === "user" && next.kind === "user") before.tokens = whole(before.tokens) + whole(next.tokens);
    else entries.push(next);
  }
  return entries;
}

const endsRun = (entry: SessionEntry) =>
  entry.type === "message" && ["stop", "aborted"].includes(String(field(entry.message, "stopReason")));

/**
 * The last end of a run before the context that the last compaction replaced, so that the task in hand is known.
 * It is 0 if an undo may reach further back.
 */
function recentStart(branch: SessionEntry[]): number {
  const previous = branch.filter((entry) => entry.type === "compaction").at(-2);
  const kept = branch.findLastIndex((entry) => entry.id === previous?.firstKeptEntryId);
  const start = Math.max(
    0,
    branch.findLastIndex((entry, i) => i <= kept && endsRun(entry)),
  );
  return branch.slice(start).some((entry) => isStored(entry, "revision")) ? 0 : start;
}

export function outline(entry: SessionEntry, session: Pick<ExtensionContext["sessionManager"], "getEntry">): Entry {
  const { id } = entry;
  if (entry.type === "custom" && entry.customType === STORED_TYPE) {
    return { id, kind: "stored", at: wallClock(entry.timestamp), data: entry.data };
  }
  if (entry.type === "context_edit") {
    const target = session.getEntry(entry.targetId);
    const edited = target && messagesIn(target, entry.replacement).at(-1);
    const tokens = whole(edited && estimateTokens(edited));
    return { id, kind: "edit", at: wallClock(entry.timestamp), ref: entry.targetId, tokens };
  }
  if (entry.type === "usage" && entry.kind === "cache_warm") {
    return { id, kind: "warming", billed: billed(entry.usage, Date.parse(entry.timestamp)), cost: costOf(entry) };
  }
  const message = messagesIn(entry).at(-1);
  if (!message) return { id, kind: "other" };
  const tokens = whole(estimateTokens(message));
  if (entry.type === "compaction") {
    return {
      id,
      kind: "compaction",
      at: wallClock(entry.timestamp),
      ref: text(entry.firstKeptEntryId),
      tokens,
      system: entry.systemMessage && whole(estimateTokens(normalize(entry.systemMessage))),
      fromExtension: entry.fromHook === true,
      before: whole(entry.tokensBefore),
      cost: finite(entry.usage?.cost?.total),
      data: field(entry.details, "autoCompact"),
    };
  }
  switch (message.role) {
    case "user":
    case "system":
    case "toolResult":
      return { id, kind: message.role, tokens };
    case "assistant":
      return Object.assign(reply(id, message, tokens), {
        billed: billed(message.usage, message.timestamp),
        cost: costOf(message),
      });
    default:
      if (message.role === "custom" && message.customType === DOOM_MARKER) {
        const ref = text(field(field(message.details, "doomAutocompact"), "snapshotLeafId"));
        return { id, kind: "doomMarker", tokens, ref, summary: textOf(message.content) };
      }
      return { id, kind: "message", tokens };
  }
}

/** The message must have been normalized. */
export function reply(id: string, message: AssistantMessage, tokens = whole(estimateTokens(message))): Entry {
  const calls = message.content.filter((block) => block.type === "toolCall").length;
  const reported = whole(message.usage && calculateContextTokens(message.usage));
  return { id, kind: "assistant", tokens, stop: text(message.stopReason), calls, reported };
}

const costOf = (paid: object) => finite(field(field(field(paid, "usage"), "cost"), "total")) || undefined;

function billed(usage: unknown, at: unknown): Billed | undefined {
  const count = (key: string) => whole(field(usage, key)) || undefined;
  const [input, output, cacheRead, cacheWrite] = [
    count("input"),
    count("output"),
    count("cacheRead"),
    count("cacheWrite"),
  ];
  return input || cacheRead || cacheWrite ? { at: whole(at), input, output, cacheRead, cacheWrite } : undefined;
}
