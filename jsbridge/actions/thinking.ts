// Leaves out the thinking that a provider would refuse. policy/plan/host.go says when.
import { createHash } from "node:crypto";
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { GuardThinking, Requesting } from "../module/protocol.ts";
import { messagesIn } from "../pi/normalize.ts";
import { entriesSince } from "../pi/transcript.ts";

const withoutTime = (key: string, value: unknown) => (key === "timestamp" ? undefined : value);

export class ThinkingGuard {
  orders: GuardThinking = { on: false };

  /** Digests each message of ours with its place, and each gap where messages of Pi are left out. */
  changesIn(given: AgentMessage[], sent: AgentMessage[]): Requesting | undefined {
    if (!this.orders.on) return undefined;
    const places = new Map(given.map((message, place) => [message, place]));
    const hash = createHash("sha256");
    const digest = () => hash.copy().digest("hex").slice(0, 16);
    const lastReply = sent.findLastIndex((message) => message.role === "assistant");
    let beforeLastReply = "";
    let expected = 0;
    for (const [i, message] of sent.entries()) {
      const place = places.get(message);
      if (place === undefined) hash.update(JSON.stringify([i, message], withoutTime));
      else if (place !== expected) hash.update(`${i} is ${place}`);
      if (place !== undefined) expected = place + 1;
      if (i === lastReply) beforeLastReply = digest();
    }
    return { changes: digest(), beforeLastReply };
  }

  apply(messages: AgentMessage[], session: ExtensionContext["sessionManager"]): AgentMessage[] {
    const before = this.orders.dropBefore;
    if (!before) return messages;
    // A request's messages have no ids, so their times stand in.
    const since = entriesSince(session, ({ id }) => id === before).flatMap((entry) => messagesIn(entry));
    const later = new Set(since.flatMap((m) => (m.role === "assistant" ? [m.timestamp] : [])));
    return messages.map((m) =>
      m.role === "assistant" && !later.has(m.timestamp) && Array.isArray(m.content)
        ? { ...m, content: m.content.filter((block) => block?.type !== "thinking") }
        : m,
    );
  }
}
