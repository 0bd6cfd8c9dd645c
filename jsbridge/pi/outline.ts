// Pi's session entries as the policy sees them: ids and sizes, without the text.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { calculateContextTokens, estimateTokens } from "@earendil-works/pi-coding-agent";
import type { Billed, Entry, Input } from "../module/protocol.ts";
import { TELL_TYPE } from "../module/protocol.ts";
import { noteIn } from "./hidden/sent.ts";
import { isSealed } from "./images.ts";
import { messagesIn, normalize } from "./normalize.ts";
import { entriesSince, imagesOf, STORED_TYPE, textOf, wallClock } from "./transcript.ts";
import { field, finite, text, whole } from "./unchecked.ts";

export const DOOM_MARKER = "doom-autocompact-context";

/** Remembers how much of the branch a machine has been sent. */
export class BranchCursor {
  #leaf: string | null | undefined;

  /** What the branch has gained since the last call, or all of it if the old leaf is no longer on it. */
  advance(session: ExtensionContext["sessionManager"]): Pick<Input, "whole" | "entries"> {
    const gained = entriesSince(session, ({ id }) => id === this.#leaf);
    const whole = this.#leaf !== (gained[0] ? (gained[0].parentId ?? null) : session.getLeafId());
    this.#leaf = session.getLeafId();
    return { whole, entries: gained.map((entry) => outline(entry, session)) };
  }
}

export function outline(entry: SessionEntry, session: Pick<ExtensionContext["sessionManager"], "getEntry">): Entry {
  const { id } = entry;
  if (entry.type === "custom") {
    const note = noteIn(entry);
    const masksPin = field(session.getEntry(text(field(note, "entry")) ?? ""), "customType") === TELL_TYPE;
    if (masksPin || field(note, "forgotten")) return { id, kind: "hidden" };
    if (entry.customType === STORED_TYPE)
      return { id, kind: "stored", at: wallClock(entry.timestamp), data: ourData(entry.data) };
    return { id, kind: "other" };
  }
  if (entry.type === "context_edit") {
    const target = session.getEntry(entry.targetId);
    const edited = target && messagesIn(target, entry.replacement).at(-1);
    const tokens = whole(edited && estimateTokens(edited));
    const [images, dropsImages] = [edited && imageSizes(edited), isSealed(entry.replacement)];
    return { id, kind: "edit", at: wallClock(entry.timestamp), ref: entry.targetId, tokens, images, dropsImages };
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
      data: ourData(field(entry.details, "autoCompact")),
    };
  }
  switch (message.role) {
    case "user":
    case "system":
    case "toolResult":
      return { id, kind: message.role, tokens, images: imageSizes(message) };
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
      return { id, kind: "message", tokens, images: imageSizes(message) };
  }
}

/** The message must have been normalized. */
export function reply(id: string, message: AssistantMessage, tokens = whole(estimateTokens(message))): Entry {
  const calls = message.content.filter((block) => block.type === "toolCall").length;
  const reported = whole(message.usage && calculateContextTokens(message.usage));
  return { id, kind: "assistant", tokens, stop: text(message.stopReason), calls, reported };
}

/** Writing out a value that is nested far deeper than any of ours would overflow the stack. It reads as damaged. */
const ourData = (data: unknown) => (nestsWithin(data, 32) ? data : {});

const nestsWithin = (value: unknown, levels: number): boolean =>
  typeof value !== "object" || (levels > 0 && Object.values(value ?? {}).every((v) => nestsWithin(v, levels - 1)));

function imageSizes(message: AgentMessage): number[] | undefined {
  const images = imagesOf(message);
  return images.length > 0 ? images.map(({ data }) => whole(data?.length)) : undefined;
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
