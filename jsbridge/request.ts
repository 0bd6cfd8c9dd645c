// What we change in each request on its way to the model.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import { DOOM_MARKER } from "./outline.ts";

export class RequestShape {
  /** Follows the compaction's summary. */
  record: string | undefined;
  /** Stands in for a compaction that doompi-autocompact made, until that is committed. */
  trim: { marker: AgentMessage; firstKept: AgentMessage } | undefined;

  apply(messages: AgentMessage[]): AgentMessage[] {
    const { record } = this;
    const trimmed = this.#trimmed(messages);
    if (!record) return trimmed;
    return trimmed.map((m) => (m.role === "compactionSummary" ? { ...m, summary: m.summary + record } : m));
  }

  #trimmed(messages: AgentMessage[]): AgentMessage[] {
    if (!this.trim) return messages;
    const { marker, firstKept } = this.trim;
    // A request holds copies of the messages, without their entries' ids.
    const cut = messages.findIndex((m) => m.role === firstKept.role && m.timestamp === firstKept.timestamp);
    if (cut < 0) return messages;
    return [
      ...messages.slice(0, cut).filter((m) => m.role === "system"),
      marker,
      ...messages.slice(cut).filter((m) => m.role !== "custom" || m.customType !== DOOM_MARKER),
    ];
  }
}
