// One conversation's link to its machine: it sends events, and survives the module's faults.
import { once } from "node:events";
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { ImageContent } from "@earendil-works/pi-ai";
import { registerSessionResourceCleanup } from "@earendil-works/pi-ai";
import type {
  ExtensionAPI,
  ExtensionContext,
  SessionBeforeCompactEvent,
  SessionBeforeCompactResult,
} from "@earendil-works/pi-coding-agent";
import { Performer } from "../actions/performer.ts";
import { piCompaction } from "../actions/turns.ts";
import { notify } from "../actions/ui.ts";
import type { Module } from "../module/module.ts";
import { apart, takeModule } from "../module/module.ts";
import type { Event, RecallAnswer, RecallRequest } from "../module/protocol.ts";
import { ASKS_PI, FAILS_ALONE, RESTORES_WINDOW } from "../module/protocol.ts";
import type { Outcome } from "../module/send.ts";
import type { AutocompactHost } from "../pi/coordination.ts";
import { Quoter } from "../pi/hidden/quoter.ts";
import { noteFirstSending } from "../pi/hidden/sent.ts";
import { BranchCursor } from "../pi/outline.ts";
import { imageAt, offerRecallParts } from "../pi/parts.ts";
import { heardFrom, modelNames, readSetup } from "../pi/setup.ts";
import { messageOf, quietly, whole } from "../pi/unchecked.ts";
import { settingsOf } from "../pi/versions.ts";

/** After this many faults in a conversation, Pi carries on without us. */
const MAX_FAULTS = 3;

/** All that is thrown away together when a step fails. */
interface Link {
  module: Module;
  cursor: BranchCursor;
  performer: Performer;
  /** Pi's compaction.enabled, as the machine last heard it. */
  piEnabled?: boolean;
}

export class Bridge {
  readonly #pi: ExtensionAPI;
  readonly #host: AutocompactHost | undefined;
  #ctx: ExtensionContext | undefined;
  #link: Link | undefined;
  #faults: string[] = [];
  /** The warnings given since the user's last command. */
  readonly #said = new Set<string>();
  #closed = false;
  /** Belongs to the compaction under way, if we have heard of it. */
  #compactionSignal: AbortSignal | undefined;
  #forgetCleanup: (() => void) | undefined;

  constructor(pi: ExtensionAPI, host?: AutocompactHost) {
    this.#pi = pi;
    this.#host = host;
  }

  /** Why we have given up, if we have. */
  get #failure(): string | undefined {
    if (this.#faults.length < MAX_FAULTS) return undefined;
    return `Auto-compact is off after an internal error (${this.#faults.at(-1)}). Pi's own compaction still works. To start it again: /reload`;
  }

  /** Sends an event, and waits for whatever its actions make Pi wait for. Never rejects. */
  async send(event: Event, ctx = this.#ctx): Promise<Outcome> {
    const outcome: Outcome = {};
    // After a fault, an event that was answered is not sent again: its actions would run twice.
    // The exception is a turn's start, since no machine may miss that a request is about to go out.
    const done = () => outcome.answered && event.type !== "turnStarted";
    this.#guarded(ctx, (link, live) => {
      if (done()) return;
      if (event.type === "turnStarted" || event.type === "turnEnded") this.#followPiSwitch(link, live);
      try {
        this.#deliver(link, live, event, outcome);
      } catch (error) {
        this.#failAlone(event.type, error);
        outcome.answered = true;
        this.#drop();
        this.#start(live);
      }
    });
    const waited = outcome.wait?.catch((error) => this.#failAlone(event.type, error));
    const performer = this.#link?.performer;
    await Promise.allSettled([performer?.summarizer.cancelled, performer?.window.selected, waited]);
    return outcome;
  }

  /** Starts the module if need be, or else has it read the configuration again. */
  configure(ctx: ExtensionContext): void {
    const running = this.#link;
    this.#guarded(ctx, (link) => link === running && this.#configure(link, ctx));
  }

  /** An answer's headers may show that the server is a local one, or that a subscription pays. */
  responded(headers: Record<string, string>, ctx: ExtensionContext): void {
    if (heardFrom(ctx, headers)) this.configure(ctx);
  }

  /** A prompt that finds Pi idle may be compacted for before its run is announced, so the configuration comes first. */
  async prompted(tokens: number, ctx: ExtensionContext): Promise<void> {
    const startsRun = ctx.isIdle();
    if (startsRun) this.configure(ctx);
    await this.send({ type: "prompted", body: { tokens, startsRun } }, ctx);
  }

  async settled(aborted: boolean, ctx: ExtensionContext): Promise<void> {
    await this.#link?.performer.window.refreshFooter(ctx);
    await this.send({ type: "settled", body: { idle: ctx.isIdle(), aborted } }, ctx);
  }

  /** A veto and Escape look alike to Pi, but only Escape aborts a signal. */
  async compactionFailed(aborted: boolean, ctx: ExtensionContext): Promise<void> {
    const escaped = this.#compactionSignal?.aborted || ctx.signal?.aborted;
    this.#compactionSignal = undefined;
    await this.send({ type: "piCompactionFailed", body: { aborted, escaped } }, ctx);
  }

  /** Sends the whole branch, since a move forward in the tree would otherwise pass for news. */
  async moved(ctx: ExtensionContext): Promise<void> {
    this.#link?.performer.window.restore();
    if (this.#link) this.#link.cursor = new BranchCursor();
    await this.send({ type: "branchChanged", body: {} }, ctx);
  }

  async command(args: string, ctx: ExtensionContext): Promise<void> {
    if (this.#failure) return notify(ctx, "warning", this.#failure);
    this.#said.clear();
    if (ctx.isIdle()) this.configure(ctx);
    await this.send({ type: "commanded", body: { args } }, ctx);
  }

  complete(prefix: string): Promise<Outcome> {
    return this.send({ type: "completing", body: { prefix, models: quietly(() => modelNames(this.#ctx)) } });
  }

  recall(request: RecallRequest, ctx: ExtensionContext): RecallAnswer & { found: ImageContent[] } {
    const [quoter, record] = [new Quoter(ctx.sessionManager), this.#link?.performer.request.record ?? ""];
    const answer = apart((module) =>
      module.read("begin_recall", request, (offer) => offerRecallParts(offer, quoter, ctx.getSystemPrompt(), record)),
    );
    return { ...answer, found: (answer.images ?? []).flatMap((image) => imageAt(quoter, image) ?? []) };
  }

  async reshape(given: AgentMessage[], ctx: ExtensionContext): Promise<AgentMessage[]> {
    // A mask in a pin must reach this request's record.
    if (noteFirstSending(this.#pi, ctx.sessionManager, given))
      await this.send({ type: "branchChanged", body: {} }, ctx);
    const sent = this.#link?.performer.request.apply(given, () => new Quoter(ctx.sessionManager)) ?? given;
    // Thinking comes last, since our other changes are what voids it.
    const body = this.#link?.performer.thinking.changesIn(given, sent);
    if (body) await this.send({ type: "requesting", body }, ctx);
    return this.#link?.performer.thinking.apply(sent, ctx.sessionManager) ?? sent;
  }

  /** Holds Pi's compaction until the machine releases it, with a summary or without. */
  async hold(event: SessionBeforeCompactEvent, ctx: ExtensionContext): Promise<SessionBeforeCompactResult | undefined> {
    const { reason, preparation, customInstructions, signal } = event;
    const lowered = this.#link?.performer.window.restore();
    const body = { reason, firstKept: preparation.firstKeptEntryId, focused: Boolean(customInstructions), lowered };
    this.#compactionSignal = signal;
    const released = this.#guarded(ctx, (link) => {
      const hold = link.performer.hold();
      this.#deliver(link, ctx, { type: "piCompacting", body });
      return hold;
    });
    const giveUp = () => void this.send({ type: "waitAborted", body: {} });
    if (signal.aborted) giveUp();
    signal.addEventListener("abort", giveUp);
    const { compaction, cancel } = (await released) ?? {};
    signal.removeEventListener("abort", giveUp);
    await this.#link?.performer.summarizer.cancelled;
    if (cancel) return { cancel };
    return compaction && { compaction: { ...piCompaction(compaction), tokensBefore: preparation.tokensBefore } };
  }

  /** Pi's handlers for these signals wait for us, so each must end our wait. */
  async exiting(ctx: ExtensionContext): Promise<void> {
    const over = new AbortController();
    const signals = ["SIGTERM", "SIGHUP"].map((name) => once(process, name, { signal: over.signal }));
    await Promise.race([this.#link && this.send({ type: "exiting", body: {} }, ctx), ...signals]);
    over.abort();
  }

  async close(ctx: ExtensionContext): Promise<void> {
    if (this.#link) await this.send({ type: "closing", body: {} }, ctx);
    this.#dispose();
  }

  #dispose(): void {
    this.#closed = true;
    this.#forgetCleanup?.();
    this.#drop();
  }

  #guarded<T>(ctx: ExtensionContext | undefined, work: (link: Link, ctx: ExtensionContext) => T): T | undefined {
    if (!ctx || this.#closed) return undefined;
    this.#ctx = ctx;
    const faultsBefore = this.#faults.length;
    while (!this.#failure) {
      try {
        const result = work(this.#link ?? this.#start(ctx), ctx);
        const [fault] = this.#faults;
        if (fault && faultsBefore === 0)
          this.#warn(`Auto-compact restarted after an internal error (${fault}). Nothing is lost, so carry on.`);
        return result;
      } catch (error) {
        this.#faults.push(messageOf(error));
        this.#drop();
      }
    }
    if (faultsBefore < MAX_FAULTS) this.#warn(this.#failure);
    return undefined;
  }

  /** Reports the failure of an event or an action, or throws it on if compacting depends on that. */
  #failAlone(type: string, error: unknown): undefined {
    if (!FAILS_ALONE[type]) throw error;
    this.#warn(`Auto-compact: ${FAILS_ALONE[type]} failed (${messageOf(error)}). Compacting goes on.`);
  }

  #warn(text: string): void {
    if (!this.#said.has(text)) quietly(() => this.#ctx && notify(this.#ctx, "warning", text));
    this.#said.add(text);
  }

  #start(ctx: ExtensionContext): Link {
    // A host that disposes of a session through the SDK fires no event.
    const session = ctx.sessionManager.getSessionId();
    this.#forgetCleanup ??= registerSessionResourceCleanup((id) => id === session && this.#dispose());
    // This comes first, so that the instance that has checked the files is the one taken.
    const setup = readSetup(this.#pi, ctx);
    // A discarded machine's outcomes must not reach its successor, which counts ids from 1 again.
    const send = async (event: Event) => (this.#link === link ? this.send(event) : {});
    const link: Link = {
      module: takeModule(),
      cursor: new BranchCursor(),
      performer: new Performer(this.#pi, send, this.#host),
    };
    this.#link = link;
    this.#configure(link, ctx, setup);
    return link;
  }

  #configure(link: Link, ctx: ExtensionContext, body = readSetup(this.#pi, ctx)): void {
    link.piEnabled = body.pi.enabled;
    this.#deliver(link, ctx, { type: "configured", body });
  }

  /** Pi has no event for its auto-compaction being switched in the middle of a run. */
  #followPiSwitch(link: Link, ctx: ExtensionContext): void {
    if (Boolean(settingsOf(this.#pi, ctx).getCompactionEnabled()) !== link.piEnabled) this.#configure(link, ctx);
  }

  #deliver(link: Link, ctx: ExtensionContext, event: Event, outcome: Outcome = {}): void {
    const { window } = link.performer;
    if (RESTORES_WINDOW.includes(event.type)) window.restore();
    // Asking Pi walks the whole branch. A virtual model has its window only from there.
    const virtual = ctx.model?.api === "pi-virtual";
    const usage = virtual || ASKS_PI.includes(event.type) ? quietly(() => ctx.getContextUsage()) : undefined;
    const actions = link.module.step({
      now: Date.now(),
      ...link.cursor.advance(ctx.sessionManager),
      window: whole(virtual && usage ? usage.contextWindow : window.real(ctx)),
      tokens: typeof usage?.tokens === "number" ? whole(usage.tokens) : undefined,
      event,
    });
    outcome.answered = true;
    const answers = actions.flatMap((action) => {
      try {
        return link.performer.perform(action, ctx, outcome) ?? [];
      } catch (error) {
        return this.#failAlone(action.type, error) ?? [];
      }
    });
    for (const answer of answers) this.#deliver(link, ctx, answer, outcome);
  }

  #drop(): void {
    const link = this.#link;
    this.#link = undefined;
    quietly(() => link?.performer.stop(this.#ctx));
  }
}
