// What we change in each request on its way to the model.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { Overlay, Trim } from "../module/protocol.ts";
import type { Quoter } from "../pi/hidden/quoter.ts";
import { hide } from "../pi/hidden/texts.ts";
import { messagesIn } from "../pi/normalize.ts";
import { DOOM_MARKER } from "../pi/outline.ts";
import { overlaid } from "./revision.ts";

const isMarker = (m: AgentMessage) => m.role === "custom" && m.customType === DOOM_MARKER;

export class RequestShape {
  /** Follows the compaction's summary. */
  record = "";
  /** Stands in for a compaction that Pi has yet to store. */
  trim: Trim = {};
  /** The user's change to the compaction in force. */
  overlay: Overlay = {};
  /** Kept here, since finding them would read the whole conversation for each request. */
  forgotten: string[] | undefined;

  apply(request: AgentMessage[], quoter: () => Quoter): AgentMessage[] {
    const changed = this.overlay.from ? overlaid(request, this.overlay, quoter()) : request;
    const messages = this.trim.omit || this.trim.firstKept ? this.#trimmed(changed, quoter()) : changed;
    return messages.map((m) => {
      if (m.role !== "compactionSummary" || typeof m.summary !== "string") return m;
      this.forgotten ??= quoter().forgotten;
      const summary = hide(m.summary, [], this.forgotten) + this.record;
      return summary === m.summary ? m : { ...m, summary };
    });
  }

  #trimmed(messages: AgentMessage[], quoter: Quoter): AgentMessage[] {
    // A request holds copies of the messages, without their entries' ids.
    const [marker = -1, cut = -1, omit] = [this.trim.marker, this.trim.firstKept, this.trim.omit].map((id) => {
      const entry = quoter.branch[quoter.indexOf(id)];
      const [stored] = entry ? messagesIn(entry) : [];
      return messages.findIndex((m) => m.role === stored?.role && m.timestamp === stored.timestamp);
    });
    if (this.trim.omit) return messages.filter((m, i) => i !== omit || !isMarker(m));
    const text = this.trim.summary && quoter.behindHooks(quoter.summary(this.trim.summary));
    const summary = text
      ? { role: "compactionSummary" as const, summary: text, tokensBefore: 0, timestamp: 0 }
      : messages.find((m, i) => (this.trim.marker ? i === marker : m.role === "compactionSummary"));
    if (!summary || cut < 0) return messages;
    return [
      ...messages.slice(0, cut).filter((m) => m.role === "system"),
      summary,
      ...messages.slice(cut).filter((m) => !isMarker(m)),
    ];
  }
}
