// Ways into a conversation's entries, and what is in their messages.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { ImageContent } from "@earendil-works/pi-ai";
import type { ContextEditEntry, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { whole } from "./unchecked.ts";

type Content = NonNullable<ContextEditEntry["replacement"]>["content"];
export type Session = ExtensionContext["sessionManager"];

export const STORED_TYPE = "auto-compact";

/** The branch after its newest entry that matches, or all of it. Unlike `getBranch`, it reads no further back. */
export function entriesSince(session: Session, matches: (entry: SessionEntry) => boolean): SessionEntry[] {
  const entries: SessionEntry[] = [];
  for (let entry = session.getLeafEntry(); entry && !matches(entry); entry = session.getEntry(entry.parentId ?? "")) {
    entries.push(entry);
  }
  return entries.reverse();
}

/** The context's entries. Of the compactions among them, Pi sends only the first. */
export const sentEntries = (session: Session): SessionEntry[] =>
  session.buildContextEntries().filter(({ type }, i) => type !== "compaction" || i === 0);

export function textOf(content: Content): string {
  if (typeof content === "string") return content;
  const [first] = content;
  return content.length === 1 && first?.type === "text"
    ? first.text
    : content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}

export function imagesOf(message: AgentMessage): ImageContent[] {
  const blocks: Content = "content" in message ? message.content : [];
  return typeof blocks === "string" ? [] : blocks.filter((block) => block.type === "image");
}

const QUARTER_HOUR = 900_000;
/** The last offset that was looked up. Time zones change only on a quarter hour. */
const zone = { quarter: Number.NaN, offset: 0 };

/** A moment as the user's clock showed it, since the module knows no time zones. */
export function wallClock(timestamp: string | number): number {
  const time = (typeof timestamp === "string" ? Date.parse(timestamp) : timestamp) || Number.NaN;
  const quarter = Math.floor(time / QUARTER_HOUR);
  if (quarter !== zone.quarter) Object.assign(zone, { quarter, offset: new Date(time).getTimezoneOffset() * 60_000 });
  return whole(time - zone.offset);
}
