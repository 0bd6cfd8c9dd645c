// What we change in each request on its way to the model.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import { DOOM_MARKER } from "../pi/outline.ts";

/** A request holds copies of the messages, without their entries' ids. */
const same = (a: AgentMessage, b: AgentMessage) => a.role === b.role && a.timestamp === b.timestamp;
const isMarker = (m: AgentMessage) => m.role === "custom" && m.customType === DOOM_MARKER;

export class RequestShape {
  /** Follows the compaction's summary. */
  record: string | undefined;
  /** Stands in for a compaction that Pi has yet to store. */
  trim: { summary: AgentMessage; firstKept: AgentMessage } | undefined;
  /** A marker that the compaction's summary repeats. */
  omit: AgentMessage | undefined;
  /** The user's change to the compaction in force. */
  overlay: ((messages: AgentMessage[]) => AgentMessage[]) | undefined;

  apply(request: AgentMessage[]): AgentMessage[] {
    const { record, omit } = this;
    const messages = this.overlay?.(request) ?? request;
    const trimmed = omit ? messages.filter((m) => !(isMarker(m) && same(m, omit))) : this.#trimmed(messages);
    if (!record) return trimmed;
    return trimmed.map((m) => (m.role === "compactionSummary" ? { ...m, summary: m.summary + record } : m));
  }

  #trimmed(messages: AgentMessage[]): AgentMessage[] {
    if (!this.trim) return messages;
    const { summary, firstKept } = this.trim;
    const cut = messages.findIndex((m) => same(m, firstKept));
    if (cut < 0) return messages;
    return [
      ...messages.slice(0, cut).filter((m) => m.role === "system"),
      summary,
      ...messages.slice(cut).filter((m) => !isMarker(m)),
    ];
  }
}
