// Carries out one machine's actions.
import type { ExtensionAPI, ExtensionContext, TurnEndEvent, TurnEndEventResult } from "@earendil-works/pi-coding-agent";
import type { AutocompactHost } from "./coordination.ts";
import { survey } from "./coordination.ts";
import type { Module } from "./module.ts";
import { messagesIn } from "./normalize.ts";
import { reply, STORED_TYPE } from "./outline.ts";
import type { Action, Commit, Compaction, Event, RecordSpec, Suggestion } from "./protocol.ts";
import { RECALL_TOOL } from "./protocol.ts";
import { RequestShape } from "./request.ts";
import { findModel } from "./setup.ts";
import { Summarizer } from "./summarizer.ts";
import { messagesBefore, recordParts } from "./transcript.ts";
import { notify, page } from "./ui.ts";

const FOOTER_KEY = "auto-compact";

/** What an event's actions leave for the handler that sent it. */
export interface Outcome {
  answered?: boolean;
  commit?: Commit;
  suggestions?: Suggestion[];
  wait?: Promise<unknown>;
}

type Send = (event: Event) => Promise<Outcome>;

/** The fields that a draft and a hook's result have in common. */
export const piCompaction = ({ summary, firstKept, details, usage }: Compaction) => ({
  summary,
  firstKeptEntryId: firstKept,
  details: { autoCompact: details },
  usage,
});

export class Performer {
  readonly request = new RequestShape();
  readonly summarizer: Summarizer;
  readonly #pi: ExtensionAPI;
  readonly #module: Module;
  readonly #send: Send;
  readonly #host: AutocompactHost | undefined;
  #release: ((compaction?: Compaction) => void) | undefined;
  #unwatch: (() => void) | undefined;

  constructor(pi: ExtensionAPI, module: Module, send: Send, host?: AutocompactHost) {
    this.summarizer = new Summarizer(pi);
    this.#pi = pi;
    this.#module = module;
    this.#send = send;
    this.#host = host;
  }

  /** Settles at the next `release`. */
  hold(): Promise<Compaction | undefined> {
    this.#release?.();
    return new Promise((resolve) => {
      this.#release = resolve;
    });
  }

  /** Returns the answer that the action is owed, if it is known at once. */
  perform({ type, body }: Action, ctx: ExtensionContext, outcome: Outcome): Event | undefined {
    const pi = this.#pi;
    switch (type) {
      case "survey":
        return { type: "surveyed", body: { coordination: survey(pi, ctx.sessionManager.getBranch(), this.#host) } };
      case "summarize":
        return void this.summarizer.start(ctx, body, (result) => void this.#send({ type: "summarized", body: result }));
      case "cancel":
        return void this.summarizer.cancel(body.id);
      case "persist":
        pi.appendEntry(STORED_TYPE, body.data);
        return { type: "branchChanged", body: {} };
      case "watchTurns":
        this.#unwatch?.();
        this.#unwatch = body.on ? this.#watch() : undefined;
        return;
      case "commit":
        outcome.commit = body;
        return;
      case "compact":
        // Pi refuses prompts while it compacts, unless the settled run is held open meanwhile.
        outcome.wait = new Promise<string | undefined>((resolve) =>
          ctx.compact({ onComplete: () => resolve(undefined), onError: (error) => resolve(error.message) }),
        ).then((error) => this.#send({ type: "compactReturned", body: { id: body.id, error } }));
        return;
      case "release":
        return void this.#release?.(body.compaction);
      case "buildRecord": {
        const { text, stats, coordination } = this.#buildRecord(ctx, body.spec);
        this.request.record = text;
        return { type: "recordBuilt", body: { id: body.id, stats, coordination } };
      }
      case "dropRecord":
        this.request.record = undefined;
        return;
      case "trim": {
        const [marker, firstKept, omit] = [body.marker, body.firstKept, body.omit].map((id) => {
          const entry = ctx.sessionManager.getEntry(id ?? "");
          return entry && messagesIn(entry)[0];
        });
        this.request.trim = marker && firstKept && { marker, firstKept };
        this.request.omit = omit;
        return;
      }
      case "findModel":
        return { type: "modelFound", body: findModel(ctx, body.model) };
      case "offerRecall": {
        const others = pi.getActiveTools().filter((name) => name !== RECALL_TOOL);
        return void pi.setActiveTools(body.on ? [...others, RECALL_TOOL] : others);
      }
      case "notify":
        return void notify(ctx, body.level, body.text);
      case "setFooter":
        return void ctx.ui.setStatus(FOOTER_KEY, body.text || undefined);
      case "preview": {
        const record = body.record ? this.#buildRecord(ctx, body.record).text : "";
        outcome.wait = page(ctx, body.title, body.text + record);
        return;
      }
      case "suggest":
        outcome.suggestions = body.items;
        return;
      case "announce":
        return void pi.events.emit("auto-compact:committed", body);
      default:
        throw new Error(`unknown action ${type satisfies never}`);
    }
  }

  /** Leaves Pi as if we were not installed. */
  stop(ctx: ExtensionContext | undefined): void {
    this.summarizer.cancel();
    this.#release?.();
    this.#unwatch?.();
    if (ctx?.hasUI) ctx.ui.setStatus(FOOTER_KEY, undefined);
  }

  #watch(): () => void {
    const unsubscribes = [
      this.#pi.on("turn_end", (event, ctx) => this.#turnEnded(event, ctx)),
      this.#pi.on("message_end", async ({ message }) => {
        if (message.role === "assistant") await this.#send({ type: "replied", body: { reply: reply("", message) } });
      }),
    ];
    return () => {
      for (const unsubscribe of unsubscribes) unsubscribe();
    };
  }

  async #turnEnded({ message, entries }: TurnEndEvent, ctx: ExtensionContext): Promise<TurnEndEventResult | undefined> {
    const stop = message.role === "assistant" && !ctx.signal?.aborted ? message.stopReason : "aborted";
    const edited = entries.flatMap((draft) => (draft.type === "context_edit" ? [draft.targetId] : []));
    const contested = entries.some((draft) => draft.type === "compaction");
    const { commit } = await this.#send({ type: "turnEnded", body: { stop, contested, edited } });
    if (!commit) return undefined;
    const omission = commit.omit ? [{ type: "context_edit" as const, targetId: commit.omit, replacement: null }] : [];
    return { entries: [...entries, ...omission, { type: "compaction", ...piCompaction(commit.compaction) }] };
  }

  #buildRecord(ctx: ExtensionContext, spec: RecordSpec) {
    const branch = ctx.sessionManager.getBranch(spec.asOf);
    const coordination = spec.survey ? survey(this.#pi, branch, this.#host) : spec.options.coordination;
    const parts = recordParts(messagesBefore(branch, spec.firstKept));
    return { ...this.#module.read("begin_record", { ...spec.options, coordination }, parts), coordination };
  }
}
