// Other extensions' `context` hooks can mask or remove a message on its way to the model, and Pi stores it as it
// was. So we store how each changed message was first sent, and quote that. Later changes, such as a pruner's, do not count.
import { isDeepStrictEqual } from "node:util";
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { messagesIn, normalize } from "./normalize.ts";
import { field, text } from "./unchecked.ts";

const SENT_TYPE = "auto-compact-sent";
/** All of a message that we ever quote. */
const QUOTED = ["content", "command", "output", "summary", "nestedCalls"];

type Changes = Record<string, unknown>;
/** An entry's quoted fields that were sent otherwise than stored, or null if it was left out. */
export type Rewrites = Map<string, Changes | null>;

/** How each entry reached the model. A context edit replaces what an earlier hook made of it. */
export function rewritesIn(entries: Iterable<SessionEntry>): Rewrites {
  const rewrites: Rewrites = new Map();
  for (const entry of entries) {
    if (entry.type === "context_edit") {
      rewrites.set(entry.targetId, entry.replacement && { content: entry.replacement.content });
    } else if (entry.type === "custom" && entry.customType === SENT_TYPE) {
      const [target, changes] = [text(field(entry.data, "entry")) ?? "", field(entry.data, "changes")];
      // What cannot be read hides the message, rather than show what a hook has masked.
      rewrites.set(target, changes && typeof changes === "object" ? { ...rewrites.get(target), ...changes } : null);
    }
  }
  return rewrites;
}

/** An entry's messages as the model was first sent them. */
export function asSent(entry: SessionEntry, rewrites: Rewrites): AgentMessage[] {
  const changes = rewrites.get(entry.id);
  if (changes === null) return [];
  const messages = messagesIn(entry);
  return changes ? messages.map((message) => normalize({ ...message, ...changes })) : messages;
}

/** Compares the messages that this request is the first to hold with their entries. */
export function noteFirstSending(pi: ExtensionAPI, ctx: ExtensionContext, request: AgentMessage[]): void {
  const { fresh, rewrites } = freshEntries(ctx);
  // Hooks add messages too, but the fresh ones are never far from the end.
  const candidates = request.slice(-2 * fresh.length - 20);
  const stored = fresh.flatMap((entry) => asSent(entry, rewrites).map((message) => ({ entry, message })));
  const take = (matches: (sent: AgentMessage) => boolean) => {
    const index = candidates.findLastIndex(matches);
    return index < 0 ? undefined : candidates.splice(index, 1)[0];
  };
  const pairs = stored.map((s) => ({
    ...s,
    sent: take((sent) => sameKind(sent, s.message) && sameTime(sent, s.message)),
  }));
  for (const { entry, message, sent } of pairs) {
    // A hook that builds a message anew may give it another time, or none.
    const found = sent ?? take((other) => sameKind(other, message) && !(other.timestamp < message.timestamp));
    const changes = found ? changesIn(normalize(found), message) : null;
    if (changes === null || Object.keys(changes).length > 0)
      pi.appendEntry(SENT_TYPE, { v: 1, entry: entry.id, changes });
  }
}

/** The entries from the last whole reply on, newest first, without those that an earlier attempt has noted. */
function freshEntries({ sessionManager: session }: ExtensionContext): { fresh: SessionEntry[]; rewrites: Rewrites } {
  const tail: SessionEntry[] = [];
  const noted = new Set<unknown>();
  let firstKept: string | undefined;
  for (let entry = session.getLeafEntry(); entry; entry = session.getEntry(entry.parentId ?? "")) {
    tail.push(entry);
    if (entry.type === "compaction") firstKept ??= entry.firstKeptEntryId;
    if (entry.type === "custom" && entry.customType === SENT_TYPE) noted.add(field(entry.data, "entry"));
    const stop = entry.type === "message" && field(entry.message, "stopReason");
    if (stop === "stop" || stop === "toolUse" || entry.id === firstKept) break;
  }
  // Pi itself leaves out a reply that failed, or was cut off and tried again.
  const fresh = tail.filter((entry) => {
    const [role, stop] = ["role", "stopReason"].map((key) => field(field(entry, "message"), key));
    return (
      entry.type !== "compaction" && role !== "system" && stop !== "error" && stop !== "length" && !noted.has(entry.id)
    );
  });
  return { fresh, rewrites: rewritesIn(tail.reverse()) };
}

const sameKind = (a: AgentMessage, b: AgentMessage) =>
  a.role === b.role && ["toolCallId", "customType"].every((key) => (field(a, key) ?? "") === (field(b, key) ?? ""));

const sameTime = (a: AgentMessage, b: AgentMessage) => a.role === "toolResult" || a.timestamp === b.timestamp;

function changesIn(sent: AgentMessage, stored: AgentMessage): Changes {
  // Thinking is never quoted, and a hook that drops it would have us store every reply twice.
  const quoted = (message: AgentMessage, key: string) => {
    const value = field(message, key);
    return Array.isArray(value) ? value.filter((block) => field(block, "type") !== "thinking") : value;
  };
  const changed = QUOTED.filter((key) => !isDeepStrictEqual(quoted(sent, key), quoted(stored, key)));
  return Object.fromEntries(changed.map((key) => [key, field(sent, key) ?? null]));
}
