// Background requests for summaries: to Pi's own summarizer, or from the provider's cache.
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import type { AgentMessage, StreamFn, ThinkingLevel } from "@earendil-works/pi-agent-core";
import type { Api, AssistantMessage, Message, Model } from "@earendil-works/pi-ai";
import { isContextOverflow } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import {
  convertToLlm,
  estimateTokens,
  generateSummaryWithUsage,
  serializeConversation,
} from "@earendil-works/pi-coding-agent";
import type {
  CoordinationSnapshot,
  Event,
  ModelFound,
  Preload,
  Slice,
  Summarize,
  Summarized,
  Survey,
  Usage,
} from "../../module/protocol.ts";
import { TELL_TYPE } from "../../module/protocol.ts";
import { Quoter, withoutKeys } from "../../pi/hidden/quoter.ts";
import { byTokenKind } from "../../pi/prices.ts";
import { COPILOT, resending, visionHeader } from "../../pi/resend.ts";
import { textOf } from "../../pi/transcript.ts";
import { field, finite, messageOf, quietly, whole } from "../../pi/unchecked.ts";
import { bill, identity, SUMMARY_RESERVE, settingsOf, streamOf, unstoredPrompt } from "../../pi/versions.ts";
import { LastRequest } from "./last-request.ts";
import { preloading } from "./preload.ts";
import { route } from "./route.ts";

/** Returns the summary's text, or throws. */
type Writer = (model: Model<Api>, stream: StreamFn, signal: AbortSignal) => Promise<string>;

type Facts = Omit<Summarized, "id">;

/** The longest that a JavaScript timer can run. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** How long an aborted request gets to report its usage. A provider may ignore the abort altogether. */
const GRACE_MS = 500;

export class Summarizer {
  readonly #pi: ExtensionAPI;
  readonly #lastRequest: LastRequest;
  readonly #running = new Map<number, AbortController>();
  #last: Promise<void> = Promise.resolve();
  /** Settles once every cancelled request has ended, and has been reported. */
  cancelled: Promise<void> = Promise.resolve();

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
    this.#lastRequest = new LastRequest(pi);
  }

  /** Returns the answer, or sends it later if a router must be asked. */
  survey(
    ctx: ExtensionContext,
    { id, model }: Survey,
    coordination: CoordinationSnapshot,
    send: (event: Event) => unknown,
  ): Event | undefined {
    const kept = this.#lastRequest.kept;
    const about = kept && { ...kept.about, holdsForgotten: new Quoter(ctx.sessionManager).revealedBy(kept.payload) };
    const answer = (route?: ModelFound): Event => ({
      type: "surveyed",
      body: { id, coordination, route, kept: about },
    });
    const routing = route(ctx, model, this.#pi.getThinkingLevel());
    return routing ? void routing.then(answer).then(send) : answer();
  }

  /** Calls `report`, which must not throw, exactly once. */
  start(ctx: ExtensionContext, action: Summarize, record: string, report: (outcome: Summarized) => void): void {
    const facts: Facts = {};
    const request = this.#prepare(ctx, action, record, facts);
    this.#enqueue(action, request, (outcome, timedOut) =>
      report({ ...(outcome ?? { ...facts, stop: "aborted" }), id: action.id, timedOut }),
    );
  }

  /** The same for a request that only has the server read. */
  preload(ctx: ExtensionContext, action: Preload, record: string, report: (read: boolean) => void): void {
    const { answered } = this.#lastRequest;
    const send = answered && preloading(ctx, action, record, answered, this.#streamLikePi(ctx));
    this.#enqueue(
      action,
      async (signal) => send?.(signal).catch(() => false),
      (read) => report(read === true),
    );
  }

  /** Runs one request at a time. One that ignores its abort has no outcome. */
  #enqueue<T>(
    { id, timeoutMs }: Summarize | Preload,
    request: (signal: AbortSignal) => Promise<T>,
    report: (outcome: T | undefined, timedOut: boolean) => void,
  ): void {
    const controller = new AbortController();
    const { signal } = controller;
    const abandoned = once(signal, "abort").then(() => delay(GRACE_MS, undefined, { ref: false }));
    this.#running.set(id, controller);
    this.#last = this.#last.then(async () => {
      const timer = setTimeout(() => controller.abort("timeout"), timeoutMs);
      const outcome = await Promise.race([request(signal), abandoned]);
      clearTimeout(timer);
      this.#running.delete(id);
      report(outcome, signal.reason === "timeout");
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

  stop(): void {
    this.cancel();
    this.#lastRequest.stop();
  }

  /** Reads the conversation now, since it may have moved by the time the request starts. */
  #prepare(ctx: ExtensionContext, action: Summarize, record: string, facts: Facts) {
    const model = action.model ? ctx.modelRegistry.find(action.model.provider, action.model.id) : ctx.model;
    const write = action.fromCache ? this.#fromCache(ctx, action) : this.#byPi(ctx, action);
    const stream = this.#streamLikePi(ctx, action.asked);
    const clean = cleaner(ctx, action.fromCache && this.#lastRequest.kept?.payload, record);

    return async (signal: AbortSignal): Promise<Facts> => {
      // The summarizer hides the stop reason, and throws a failed reply's usage away.
      let reply: AssistantMessage | undefined;
      const tap: StreamFn = async (target, context, options) => {
        if (facts.usage) facts.retried = [...(facts.retried ?? []), facts.usage];
        facts.usage = undefined;
        facts.unprepared = !this.#lastRequest.seen;
        facts.sent = whole(context.messages.reduce((sum, message) => sum + estimateTokens(message), 0));
        const events = await stream(target, context, options);
        reply = await events.result();
        Object.assign(facts, { stop: reply.stopReason, usage: usageOf(reply), begun: reply.content.length > 0 });
        if (reply.usage.totalTokens > 0) bill(this.#pi, reply.provider, reply.model, reply.usage);
        return events;
      };
      try {
        if (!action.retry) await this.#lastRequest.awaitFirst(ctx, signal);
        signal.throwIfAborted();
        if (!model) throw new Error("Pi no longer knows the model");
        const text = clean(await write(model, tap, signal));
        return { ...facts, text };
      } catch (error) {
        return {
          ...facts,
          error: quietly(() => clean(messageOf(error))) ?? "an internal error",
          overflow: reply && isContextOverflow(reply),
        };
      }
    };
  }

  /** Gives a request the headers, retries and idle timeout that Pi gives its own. */
  #streamLikePi(ctx: ExtensionContext, asked = false): StreamFn {
    const settings = settingsOf(this.#pi, ctx);
    const { timeoutMs = settings.getHttpIdleTimeoutMs() || NO_TIMEOUT, ...retries } =
      settings.getProviderRetrySettings();
    const websocketConnectTimeoutMs = settings.getWebSocketConnectTimeoutMs();
    const sessionId = ctx.sessionManager.getSessionId();
    const stream = streamOf(ctx, (model, own) => this.#lastRequest.headersFor(model, own, sessionId));
    return (model, context, options) => {
      const headers = { ...options?.headers, ...(model.provider === COPILOT && !asked && { "X-Initiator": "agent" }) };
      return stream(model, context, {
        ...options,
        ...retries,
        headers,
        identity,
        timeoutMs,
        websocketConnectTimeoutMs,
      });
    };
  }

  #byPi(ctx: ExtensionContext, action: Summarize): Writer {
    const quoter = new Quoter(ctx.sessionManager);
    const said = quoter.messages(quoter.indexOf(action.first), quoter.indexOf(action.last) + 1);
    const covered = withoutFrame(convertToLlm(said.filter((m) => field(m, "customType") !== TELL_TYPE)));
    const messages = action.slice ? sliceOf(covered, action.slice) : covered;
    const previous = withoutFrame(quoter.summary(action.previous, action.base)) || undefined;
    const thinking = (action.thinking as ThinkingLevel | undefined) ?? this.#pi.getThinkingLevel();
    const retry = action.retry ? settingsOf(this.#pi, ctx).getRetrySettings() : undefined;
    const none = undefined; // the registry adds credentials
    return async (model, stream, signal) => {
      const summary = await generateSummaryWithUsage(
        messages,
        model,
        SUMMARY_RESERVE,
        none,
        none,
        signal,
        action.instructions && quoter.text(action.instructions),
        previous,
        thinking,
        stream,
        none,
        retry,
      );
      return summary.text;
    };
  }

  /** Only the reply's text is read, so no tool that it calls is ever run. */
  #fromCache(ctx: ExtensionContext, { fromCache, instructions = "" }: Summarize): Writer {
    const { kept } = this.#lastRequest;
    const session = ctx.sessionManager;
    return async (model, stream, signal) => {
      if (!kept || kept.about.leaf !== fromCache) throw new Error("the request is no longer kept");
      const content = [{ type: "text" as const, text: new Quoter(session).text(instructions) }];
      // The registry takes a plain context, and brings it into the form that the type asks for.
      const context = { messages: [{ role: "user", content, timestamp: Date.now() }] } as Parameters<StreamFn>[1];
      const headers = visionHeader(model.provider, kept.payload);
      const events = await stream(model, context, {
        ...resending(model.api, kept.payload, session.getSessionId(), signal),
        headers,
        signal,
      });
      const reply = await events.result();
      if (reply.content.some((block) => block.type === "toolCall")) throw new Error("the model called a tool");
      return textOf(reply.content);
    };
  }
}

/** The model may have read what hooks added to a payload, and the user may take a text back while it writes. */
function cleaner(ctx: ExtensionContext, payload: unknown, record: string): (written: string) => string {
  const session = ctx.sessionManager;
  const entries = payload ? session.buildContextEntries().filter(({ type }) => type !== "custom") : [];
  const own = [entries, record, unstoredPrompt(ctx)];
  return (written) => new Quoter(session).text(payload ? withoutKeys(written, payload, own) : written);
}

/** Pi writes out a conversation between tags, with a label before each turn, and escapes neither. */
const FRAME =
  /<(?=\/(?:conversation|previous-summary)\s*>)|\[(?:User|Assistant(?: thinking| tool calls)?|Tool result)(?=\]:)/gi;

/** Keeps a file's text from passing for the end of the conversation, or for a turn of the user's. */
const withoutFrame = <T>(quoted: T): T =>
  JSON.parse(JSON.stringify(quoted), (_key, value) =>
    typeof value === "string" ? value.replace(FRAME, "$&\\") : value,
  );

/** A part of one message, from the same speaker. */
function sliceOf(messages: Message[], { from, to, of }: Slice): AgentMessage[] {
  return messages.slice(-1).map((message) => {
    // Pi puts the speaker's label back.
    const characters = Array.from(serializeConversation([message]).replace(/^\[(User|Assistant|Tool result)\]: /, ""));
    const at = (step: number) => Math.floor((characters.length * step) / of);
    return { ...message, content: [{ type: "text", text: characters.slice(at(from), at(to)).join("") }] };
  });
}

function usageOf({ usage }: AssistantMessage): Usage | undefined {
  if (!usage) return undefined;
  const cost = { ...byTokenKind(usage.cost), total: finite(usage.cost?.total) };
  return { ...byTokenKind(usage), totalTokens: finite(usage.totalTokens), cost };
}
