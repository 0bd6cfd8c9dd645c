// Background requests to Pi's own summarizer.
import { setTimeout as delay } from "node:timers/promises";
import type { AgentMessage, StreamFn, ThinkingLevel } from "@earendil-works/pi-agent-core";
import type { AssistantMessage } from "@earendil-works/pi-ai";
import { isContextOverflow } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { convertToLlm, generateSummaryWithUsage, serializeConversation } from "@earendil-works/pi-coding-agent";
import type { Slice, Summarize, Summarized, Usage } from "./protocol.ts";
import { messagesOf } from "./transcript.ts";
import { field, finite, messageOf, text } from "./unchecked.ts";
import { bill, SUMMARY_RESERVE, settingsOf, streamOf } from "./versions.ts";

/** How long an aborted request gets to report its usage. A provider may ignore the abort altogether. */
const GRACE_MS = 500;

export class Summarizer {
  readonly #pi: ExtensionAPI;
  readonly #running = new Map<number, AbortController>();
  #last: Promise<void> = Promise.resolve();
  /** Settles once every cancelled request has ended, and has been reported. */
  cancelled: Promise<void> = Promise.resolve();

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
  }

  /** Calls `report`, which must not throw, exactly once. */
  start(ctx: ExtensionContext, action: Summarize, report: (outcome: Summarized) => void): void {
    const request = this.#prepare(ctx, action);
    const controller = new AbortController();
    const { id } = action;
    const { signal } = controller;
    const abandoned = new Promise((resolve) => signal.addEventListener("abort", resolve))
      .then(() => delay(GRACE_MS, undefined, { ref: false }))
      .then(() => ({ stop: "aborted" }));
    this.#running.set(id, controller);
    this.#last = this.#last.then(async () => {
      const timer = setTimeout(() => controller.abort("timeout"), action.timeoutMs);
      const outcome = await Promise.race([request(signal), abandoned]);
      clearTimeout(timer);
      this.#running.delete(id);
      report({ ...outcome, id, timedOut: signal.reason === "timeout" });
    });
  }

  /** Without an id, cancels everything. */
  cancel(id?: number): void {
    for (const [running, controller] of this.#running) {
      if (id !== undefined && id !== running) continue;
      controller.abort();
      this.cancelled = this.#last;
    }
  }

  /** Reads the branch now, since it may have moved by the time the request starts. */
  #prepare(ctx: ExtensionContext, action: Summarize) {
    const branch = ctx.sessionManager.getBranch();
    const indexOf = (id: string) => branch.findLastIndex((entry) => entry.id === id);
    const covered = Array.from(messagesOf(branch, indexOf(action.first), indexOf(action.last) + 1), ([, m]) => m);
    const messages = action.slice ? [sliceOf(covered, action.slice)] : covered;
    const previous = action.previous ?? text(field(ctx.sessionManager.getEntry(action.base ?? ""), "summary"));
    const model = action.model ? ctx.modelRegistry.find(action.model.provider, action.model.id) : ctx.model;
    const thinking = (action.thinking as ThinkingLevel | undefined) ?? this.#pi.getThinkingLevel();
    const stream = streamOf(ctx);
    const retry = action.retry ? settingsOf(this.#pi, ctx).getRetrySettings() : undefined;

    return async (signal: AbortSignal): Promise<Omit<Summarized, "id">> => {
      // The summarizer hides the stop reason, and throws a failed reply's usage away.
      let reply: AssistantMessage | undefined;
      const tap: StreamFn = async (...request) => {
        const events = await stream(...request);
        reply = await events.result();
        if (reply.usage.totalTokens > 0) bill(this.#pi, reply.provider, reply.model, reply.usage);
        return events;
      };
      try {
        signal.throwIfAborted();
        if (!model) throw new Error("the model is gone");
        const none = undefined; // the registry adds credentials
        const summary = await generateSummaryWithUsage(
          messages,
          model,
          SUMMARY_RESERVE,
          none,
          none,
          signal,
          action.instructions,
          previous,
          thinking,
          tap,
          none,
          retry,
        );
        return { text: summary.text, stop: reply?.stopReason, usage: usageOf(reply) };
      } catch (error) {
        return { error: messageOf(error), overflow: reply && isContextOverflow(reply), usage: usageOf(reply) };
      }
    };
  }
}

function sliceOf(messages: AgentMessage[], { from, to, of }: Slice): AgentMessage {
  const characters = Array.from(serializeConversation(convertToLlm(messages)));
  const at = (step: number) => Math.floor((characters.length * step) / of);
  return { role: "user", content: characters.slice(at(from), at(to)).join(""), timestamp: Date.now() };
}

function usageOf(reply: AssistantMessage | undefined): Usage | undefined {
  if (!reply?.usage) return undefined;
  const parts = (source: unknown) => ({
    input: finite(field(source, "input")),
    output: finite(field(source, "output")),
    cacheRead: finite(field(source, "cacheRead")),
    cacheWrite: finite(field(source, "cacheWrite")),
  });
  const { totalTokens, cost } = reply.usage;
  return {
    ...parts(reply.usage),
    totalTokens: finite(totalTokens),
    cost: { ...parts(cost), total: finite(cost?.total) },
  };
}
