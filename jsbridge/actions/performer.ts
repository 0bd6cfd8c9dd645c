// Carries out one machine's actions.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { apart } from "../module/module.ts";
import type { Action, Event, RecordSpec, Release } from "../module/protocol.ts";
import { RECALL_TOOL, TELL_TYPE } from "../module/protocol.ts";
import type { Outcome, Send } from "../module/send.ts";
import type { AutocompactHost } from "../pi/coordination.ts";
import { survey } from "../pi/coordination.ts";
import { Quoter } from "../pi/hidden/quoter.ts";
import { offerPartsThrough, offerRecordParts } from "../pi/parts.ts";
import { findModel, rereadSetup } from "../pi/setup.ts";
import { STORED_TYPE } from "../pi/transcript.ts";
import { canAskUnbidden, quietDelivery } from "../pi/versions.ts";
import type { Reading } from "./conversations.ts";
import { forgetText } from "./forget.ts";
import { SettingsMenu } from "./menu.ts";
import { RequestShape } from "./request.ts";
import { edit } from "./revision.ts";
import { keepTranscript } from "./screen.ts";
import { Summarizer } from "./summary/summarizer.ts";
import { ThinkingGuard } from "./thinking.ts";
import { watchTurns } from "./turns.ts";
import { askConsent, notify, page } from "./ui.ts";
import { WindowMove } from "./window.ts";

const FOOTER_KEY = "auto-compact";

export class Performer {
  readonly request = new RequestShape();
  readonly summarizer: Summarizer;
  readonly window: WindowMove;
  readonly thinking = new ThinkingGuard();
  readonly #menu = new SettingsMenu();
  readonly #pi: ExtensionAPI;
  readonly #send: Send;
  readonly #host: AutocompactHost | undefined;
  #release: ((answer: Release) => void) | undefined;
  #endWait: (() => void) | undefined;
  #timer: NodeJS.Timeout | undefined;
  #reading: Reading | undefined;
  #stopReading = new AbortController();
  #closeDialog = new AbortController();
  #unwatch: (() => void) | undefined;

  constructor(pi: ExtensionAPI, send: Send, host?: AutocompactHost) {
    this.summarizer = new Summarizer(pi);
    this.window = new WindowMove(pi);
    this.#pi = pi;
    this.#send = send;
    this.#host = host;
  }

  /** Settles at the next `release`. */
  hold(): Promise<Release> {
    this.#release?.({});
    return new Promise((resolve) => {
      this.#release = resolve;
    });
  }

  /** Returns the answer that the action is owed, if it is known at once. */
  perform({ type, body }: Action, ctx: ExtensionContext, outcome: Outcome): Event | undefined {
    const pi = this.#pi;
    const quoter = () => new Quoter(ctx.sessionManager);
    switch (type) {
      case "survey":
        return this.summarizer.survey(ctx, body, survey(pi, ctx.sessionManager.getBranch(), this.#host), this.#send);
      case "summarize": {
        const files = apart((module) =>
          module.read("begin_files", body.files, (offer) => offerPartsThrough(offer, quoter(), body.last)),
        );
        return void this.summarizer.start(
          ctx,
          body,
          this.request.record,
          (result) => void this.#send({ type: "summarized", body: { ...result, files } }),
        );
      }
      case "preload": {
        const record = body.record ? this.#buildRecord(ctx, body.record).text : body.base && this.request.record;
        const report = (read: boolean) => void this.#send({ type: "preloaded", body: { id: body.id, read } });
        return void this.summarizer.preload(ctx, body, record ?? "", report);
      }
      case "cancel":
        return void this.summarizer.cancel(body.id);
      case "persist":
        pi.appendEntry(STORED_TYPE, body.data);
        return { type: "branchChanged", body: {} };
      case "watchTurns":
        this.#unwatch?.();
        this.#unwatch = body.on ? watchTurns(pi, this.#send) : undefined;
        return;
      case "lowerWindow":
        return void this.window.lower(ctx, body.to);
      case "commit":
        outcome.commit = body;
        body.compaction.summary = quoter().summary(body.compaction.summary, body.compaction.base);
        return;
      case "dropImages":
        outcome.drop = body;
        return;
      case "compact":
        // Pi refuses prompts while it compacts, unless the settled run is held open meanwhile.
        outcome.wait = new Promise<string | undefined>((resolve) =>
          ctx.compact({ onComplete: () => resolve(undefined), onError: (error) => resolve(error.message) }),
        ).then((error) => this.#send({ type: "compactReturned", body: { id: body.id, error } }));
        return;
      case "release":
        if (body.compaction) body.compaction.summary = quoter().summary(body.compaction.summary);
        return void this.#release?.(body);
      case "buildRecord": {
        this.request.record = "";
        const { text, stats, coordination } = this.#buildRecord(ctx, body.spec);
        this.request.record = text;
        return { type: "recordBuilt", body: { id: body.id, stats, coordination } };
      }
      case "tell":
        return void pi.sendMessage(
          { customType: TELL_TYPE, content: quoter().text(body.text), display: false },
          quietDelivery(ctx),
        );
      case "dropRecord":
        this.request.record = "";
        return;
      case "trim":
        this.request.trim = body;
        return;
      case "forget":
        this.request.forgotten = undefined;
        return { type: "forgot", body: forgetText(pi, ctx, quoter(), body) };
      case "setTimer":
        clearTimeout(this.#timer);
        if (body.afterMs > 0)
          this.#timer = setTimeout(this.#send, body.afterMs, { type: "timerFired", body: {} }).unref();
        return;
      case "wait":
        this.#endWait?.();
        if (body.on) outcome.wait = new Promise<void>((resolve) => (this.#endWait = resolve));
        return;
      case "warm":
        outcome.warm = body.on;
        return;
      case "readConversations":
        this.#stopReading = new AbortController();
        // Few people ask for this, so its code is loaded only now.
        outcome.wait = import("./conversations.ts").then(({ Reading }) => {
          this.#reading = new Reading(this.#send, this.#stopReading);
          return this.#reading.run(ctx);
        });
        return;
      case "stopReading":
        return void this.#stopReading.abort();
      case "showProgress":
        return void this.#reading?.show?.(body.text);
      case "overlay":
        this.request.overlay = body;
        return;
      case "edit":
        outcome.wait = edit(ctx, body, quoter()).then((edited) => this.#send({ type: "edited", body: edited }));
        return;
      case "guardThinking":
        this.thinking.orders = body;
        return;
      case "findModel":
        return { type: "modelFound", body: findModel(ctx, body.model) };
      case "readConfig":
        return { type: "configRead", body: rereadSetup(pi, ctx) };
      case "saveConfig":
        return { type: "configRead", body: rereadSetup(pi, ctx, body) };
      case "askConsent":
        this.#closeDialog.abort();
        this.#closeDialog = new AbortController();
        // If the dialog fails, the warning that comes with it still says what to do.
        if (body.question && canAskUnbidden(ctx)) askConsent(ctx, body, this.#closeDialog, this.#send).catch(() => {});
        return;
      case "showSettings":
        outcome.wait = this.#menu.show(ctx, body, (choice) => void this.#send({ type: "settingChosen", body: choice }));
        return;
      case "offerRecall": {
        const others = pi.getActiveTools().filter((name) => name !== RECALL_TOOL);
        return void pi.setActiveTools(body.on ? [...others, RECALL_TOOL] : others);
      }
      case "notify":
        return void notify(ctx, body.level, body.text);
      case "setFooter":
        return void ctx.ui.setStatus(FOOTER_KEY, body.text || undefined);
      case "keepTranscript":
        return void keepTranscript(ctx, body);
      case "preview": {
        const record = body.record ? this.#buildRecord(ctx, body.record).text : "";
        outcome.wait = page(ctx, body, quoter().summary(body.text, body.base), record);
        return;
      }
      case "suggest":
        outcome.suggestions = body.items;
        return;
      case "announce":
        return void pi.events.emit("auto-compact:committed", body);
      case "failed":
        outcome.wait = Promise.reject(body.cause);
        return;
      default:
        throw new Error(`unknown action ${type satisfies never}`);
    }
  }

  /** Leaves Pi as if we were not installed. */
  stop(ctx: ExtensionContext | undefined): void {
    this.window.restore();
    this.summarizer.stop();
    clearTimeout(this.#timer);
    this.#stopReading.abort();
    this.#closeDialog.abort();
    this.#release?.({});
    this.#endWait?.();
    this.#unwatch?.();
    if (ctx?.hasUI) ctx.ui.setStatus(FOOTER_KEY, undefined);
  }

  #buildRecord(ctx: ExtensionContext, spec: RecordSpec) {
    const quoter = new Quoter(ctx.sessionManager);
    const then = () => quoter.branch.slice(0, quoter.indexOf(spec.asOf) + 1 || undefined);
    const coordination = spec.survey ? survey(this.#pi, then(), this.#host) : spec.options.coordination;
    const options = { ...spec.options, coordination, pins: spec.options.pins?.map((pin) => quoter.pin(pin)) };
    const { text, stats } = apart((module) =>
      module.read("begin_record", options, (offer) => offerRecordParts(offer, quoter, spec)),
    );
    return { text: quoter.text(text), stats, coordination };
  }
}
