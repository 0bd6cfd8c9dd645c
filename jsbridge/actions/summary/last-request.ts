// The conversation's last request, as other extensions left it. Pi runs their hooks for its own requests only.
import { setTimeout as delay } from "node:timers/promises";
import type { AssistantMessage, ProviderHeaders } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { KeptRequest, ModelRef } from "../../module/protocol.ts";
import { canResend } from "../../pi/resend.ts";
import { field, quietly, text, whole } from "../../pi/unchecked.ts";
import { shareText } from "./share-text.ts";

/** How long a summary that starts with a conversation's first turn waits for that turn's headers. */
const HEADERS_WAIT_MS = 1000;

const CREDENTIAL = /auth|key|token|secret|cookie|jwt|signature/i;

/** A request's headers once every hook has had them, and as they were when ours did. */
interface Sent {
  headers: ProviderHeaders;
  before: ProviderHeaders;
}

export interface Kept {
  about: KeptRequest;
  payload: unknown;
}

export class LastRequest {
  /** The last request that was answered, if it can be sent again. */
  kept: Kept | undefined;
  /** The same, but it outlasts a compaction until the next turn. */
  answered: Kept | undefined;
  /** By provider, since headers may hold credentials. */
  readonly #headers = new Map<string, Sent & { model: string }>();
  readonly #unsubscribes: ((() => void) | undefined)[];
  /** The request of the turn under way. Pi's cache warming fires the same hooks, but only once a reply has begun. */
  #turn: { begun?: boolean; sent?: Sent; payload?: unknown; leaf?: string; thinking?: string } = {};
  #onHeaders: (() => void) | undefined;

  constructor(pi: ExtensionAPI) {
    // Later hooks change these objects in place, so references see their work too.
    this.#unsubscribes = [
      pi.on("turn_start", () => {
        this.#turn = {};
        this.answered = this.kept;
      }),
      pi.on("before_provider_headers", ({ headers }, { model }) => {
        if (this.#turn.begun) return;
        const sent = { headers, before: { ...headers } };
        this.#turn.sent = sent;
        if (model && model.api !== "pi-virtual") this.#headers.set(model.provider, { ...sent, model: model.id });
        // The other extensions' hooks get their turn first.
        if (this.#onHeaders) setImmediate(this.#onHeaders);
      }),
      pi.on("before_provider_request", ({ payload }, ctx) => {
        if (this.#turn.begun) return;
        const leaf = ctx.sessionManager.getLeafId() ?? undefined;
        Object.assign(this.#turn, { payload, leaf, thinking: pi.getThinkingLevel() });
      }),
      pi.on("message_start", ({ message }) => {
        if (message.role === "assistant") this.#turn.begun = true;
      }),
      pi.on("message_end", ({ message }) => {
        if (message.role === "assistant") this.#answered(message);
      }),
      pi.on("agent_settled", (_event, { sessionManager }) => {
        if (this.kept) setImmediate(quietly, () => shareText(this.kept?.payload, sessionManager)).unref();
      }),
      pi.on("session_compact", () => {
        this.kept = undefined;
      }),
    ];
  }

  /** Whether any request has shown what other extensions add. */
  get seen(): boolean {
    return this.#headers.size > 0;
  }

  /** Waits for the headers of a first request that is about to go out. */
  async awaitFirst(ctx: ExtensionContext, signal: AbortSignal): Promise<void> {
    if (this.seen || ctx.isIdle()) return;
    await Promise.race([
      new Promise<void>((resolve) => (this.#onHeaders = resolve)),
      delay(HEADERS_WAIT_MS, undefined, { signal }),
    ]);
    this.#onHeaders = undefined;
  }

  /** Adds the headers of the last request to the same provider. Another model's yield to this one's own. */
  headersFor({ provider, id }: ModelRef, own: ProviderHeaders | undefined, sessionId: string): ProviderHeaders {
    const last = this.#headers.get(provider);
    // Pi sets some anew for each request: one that names the conversation, and a credential, which may have expired.
    const renewed = (name: string, value: unknown) =>
      value === sessionId || (CREDENTIAL.test(name) && value === last?.before[name]);
    const kept = Object.entries(last?.headers ?? {}).filter(([name, value]) => !own?.[name] || !renewed(name, value));
    return last?.model === id ? { ...own, ...Object.fromEntries(kept) } : { ...Object.fromEntries(kept), ...own };
  }

  stop(): void {
    this.kept = this.answered = undefined;
    for (const unsubscribe of this.#unsubscribes) unsubscribe?.(); // 0.85 gives none
  }

  #answered(reply: AssistantMessage): void {
    const { sent, payload, leaf, thinking = "" } = this.#turn;
    const { api, provider, model: id, usage } = reply;
    this.#turn = { begun: true };
    if (sent) this.#headers.set(provider, { ...sent, model: id });
    const cached = whole(usage?.cacheRead) + whole(usage?.cacheWrite);
    const tokens = whole(usage?.input) + cached;
    if (tokens === 0) return;
    const about = {
      model: { provider, id },
      thinking: text(field(reply, "thinkingLevel")) ?? thinking,
      tokens,
      cached,
    };
    this.kept = leaf && canResend(api, payload) ? { payload, about: { ...about, leaf } } : undefined;
    this.answered = this.kept;
  }
}
