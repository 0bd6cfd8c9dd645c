// One conversation's link to its machine: it sends events, and survives the module's faults.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type {
  ExtensionAPI,
  ExtensionContext,
  SessionBeforeCompactEvent,
  SessionBeforeCompactResult,
} from "@earendil-works/pi-coding-agent";
import type { Outcome } from "./actions.ts";
import { Performer, piCompaction } from "./actions.ts";
import type { AutocompactHost } from "./coordination.ts";
import { Module } from "./module.ts";
import { BranchCursor } from "./outline.ts";
import type { Event, RecallAnswer, RecallRequest } from "./protocol.ts";
import { readSetup } from "./setup.ts";
import { recallParts } from "./transcript.ts";
import { notify } from "./ui.ts";
import { messageOf, whole } from "./unchecked.ts";

/** After this many faults in a conversation, Pi carries on without us. */
const MAX_FAULTS = 3;

/** The events that can compact or show the size, for which Pi's own figure is worth its cost. */
const ASKS_PI: Event["type"][] = ["turnEnded", "settled", "commanded"];

/** All that is thrown away together when anything fails. */
interface Link {
  module: Module;
  cursor: BranchCursor;
  performer: Performer;
}

export class Bridge {
  readonly #pi: ExtensionAPI;
  readonly #host: AutocompactHost | undefined;
  #ctx: ExtensionContext | undefined;
  #link: Link | undefined;
  #faults: string[] = [];
  #closed = false;

  constructor(pi: ExtensionAPI, host?: AutocompactHost) {
    this.#pi = pi;
    this.#host = host;
  }

  /** Why we have given up, if we have. */
  get #failure(): string | undefined {
    if (this.#faults.length < MAX_FAULTS) return undefined;
    return `Auto-compact is off until /reload: ${this.#faults.at(-1)}. Pi's own compaction still works.`;
  }

  /** Sends an event, and waits for whatever its actions make Pi wait for. Never rejects. */
  async send(event: Event, ctx = this.#ctx): Promise<Outcome> {
    const outcome: Outcome = {};
    // After a fault, an event that was answered is not sent again: its actions would run twice.
    // The exception is a turn's start, since no machine may miss that a request is about to go out.
    const done = () => outcome.answered && event.type !== "turnStarted";
    this.#guarded(ctx, (link, live) => done() || this.#deliver(link, live, event, outcome));
    await Promise.allSettled([this.#link?.performer.summarizer.cancelled, outcome.wait]);
    return outcome;
  }

  /** Starts the module if need be, or else has it read the configuration again. */
  configure(ctx: ExtensionContext): void {
    const running = this.#link;
    this.#guarded(ctx, (link) => link === running && this.#configure(link, ctx));
  }

  /** Sends the whole branch, since a move forward in the tree would otherwise pass for news. */
  async moved(ctx: ExtensionContext): Promise<void> {
    if (this.#link) this.#link.cursor = new BranchCursor();
    await this.send({ type: "branchChanged", body: {} }, ctx);
  }

  async command(args: string, ctx: ExtensionContext): Promise<void> {
    if (this.#failure) return notify(ctx, "warning", this.#failure);
    if (ctx.isIdle()) this.configure(ctx);
    await this.send({ type: "commanded", body: { args } }, ctx);
  }

  recall(request: RecallRequest, ctx: ExtensionContext): RecallAnswer {
    const branch = ctx.sessionManager.getBranch();
    const answer = this.#guarded(ctx, ({ module, performer }) =>
      module.read("begin_recall", request, recallParts(branch, ctx.getSystemPrompt(), performer.request.record)),
    );
    if (!answer) throw new Error(this.#failure);
    return answer;
  }

  reshape(messages: AgentMessage[]): AgentMessage[] {
    return this.#link?.performer.request.apply(messages) ?? messages;
  }

  /** Holds Pi's compaction until the machine releases it, with a summary or without. */
  async hold(event: SessionBeforeCompactEvent, ctx: ExtensionContext): Promise<SessionBeforeCompactResult | undefined> {
    const { reason, preparation, customInstructions, signal } = event;
    const body = { reason, firstKept: preparation.firstKeptEntryId, focused: Boolean(customInstructions) };
    const released = this.#guarded(ctx, (link) => {
      const hold = link.performer.hold();
      this.#deliver(link, ctx, { type: "piCompacting", body });
      return hold;
    });
    const giveUp = () => void this.send({ type: "waitAborted", body: {} });
    if (signal.aborted) giveUp();
    signal.addEventListener("abort", giveUp);
    const compaction = await released;
    signal.removeEventListener("abort", giveUp);
    await this.#link?.performer.summarizer.cancelled;
    return compaction && { compaction: { ...piCompaction(compaction), tokensBefore: preparation.tokensBefore } };
  }

  async close(ctx: ExtensionContext): Promise<void> {
    if (this.#link) await this.send({ type: "closing", body: {} }, ctx);
    this.#closed = true;
    this.#drop();
  }

  #guarded<T>(ctx: ExtensionContext | undefined, work: (link: Link, ctx: ExtensionContext) => T): T | undefined {
    if (!ctx || this.#closed) return undefined;
    this.#ctx = ctx;
    const faultsBefore = this.#faults.length;
    let result: T | undefined;
    while (!this.#failure) {
      try {
        result = work(this.#link ?? this.#start(ctx), ctx);
        break;
      } catch (error) {
        this.#faults.push(messageOf(error));
        this.#drop();
      }
    }
    if (this.#faults.length > faultsBefore && (this.#failure || faultsBefore === 0)) {
      const text = this.#failure ?? `Auto-compact restarted after a fault: ${this.#faults[0]}. Nothing is lost.`;
      quietly(() => notify(ctx, "warning", text));
    }
    return result;
  }

  #start(ctx: ExtensionContext): Link {
    const module = new Module();
    // A discarded machine's outcomes must not reach its successor, which counts ids from 1 again.
    const send = async (event: Event) => (this.#link === link ? this.send(event) : {});
    const link: Link = {
      module,
      cursor: new BranchCursor(),
      performer: new Performer(this.#pi, module, send, this.#host),
    };
    this.#link = link;
    this.#configure(link, ctx);
    return link;
  }

  #configure(link: Link, ctx: ExtensionContext): void {
    this.#deliver(link, ctx, { type: "configured", body: readSetup(this.#pi, ctx) });
  }

  #deliver(link: Link, ctx: ExtensionContext, event: Event, outcome: Outcome = {}): void {
    // Asking Pi walks the whole branch. A virtual model has its window only from there.
    const ask = ASKS_PI.includes(event.type) || ctx.model?.api === "pi-virtual";
    const usage = ask ? ctx.getContextUsage() : undefined;
    const actions = link.module.call("step", {
      now: Date.now(),
      ...link.cursor.advance(ctx.sessionManager),
      window: whole((usage ?? ctx.model)?.contextWindow),
      tokens: typeof usage?.tokens === "number" ? whole(usage.tokens) : undefined,
      event,
    });
    outcome.answered = true;
    const answers = actions.flatMap((action) => link.performer.perform(action, ctx, outcome) ?? []);
    for (const answer of answers) this.#deliver(link, ctx, answer, outcome);
  }

  #drop(): void {
    const link = this.#link;
    this.#link = undefined;
    quietly(() => link?.performer.stop(this.#ctx));
  }
}

/** Pi's objects throw once their conversation is gone, and then there is nobody left to tell. */
function quietly(work: () => void): void {
  try {
    work();
  } catch {}
}
