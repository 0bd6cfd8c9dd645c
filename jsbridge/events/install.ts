// Turns Pi's events and commands into the protocol's events.
import { isContextOverflow } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { estimateTokens } from "@earendil-works/pi-coding-agent";
import type { Event } from "../module/protocol.ts";
import type { AutocompactHost } from "../pi/coordination.ts";
import { STORED_TYPE } from "../pi/transcript.ts";
import { field } from "../pi/unchecked.ts";
import { onRequest } from "../pi/versions.ts";
import type { Bridge } from "./bridge.ts";
import { registerRecall } from "./recall.ts";

/** Lets Pi finish starting, or redrawing, before we do. A prompt that comes sooner starts us at once. */
const START_DELAY_MS = 200;

/** Pi loads the extension anew for a fork, so what the user comes from waits in the process. */
const forking = globalThis as { compactAheadFork?: { arrival: Event; texts: string[] } };

function arrivalFrom(left: SessionEntry[]): Event {
  const stored = left.flatMap((entry) =>
    entry.type === "custom" && entry.customType === STORED_TYPE ? [entry.data] : [],
  );
  return { type: "arrived", body: { pins: stored.findLast((data) => field(data, "pins")) } };
}

/**
 * Pi calls its first listener straight from a timer, and each later one after an await.
 * Only in the first case does a tick come before a microtask.
 */
const askedFirst = () =>
  new Promise<boolean>((resolve) => {
    process.nextTick(resolve, true);
    queueMicrotask(() => resolve(false));
  });

export function install(pi: ExtensionAPI, host?: AutocompactHost): void {
  // Each file that Pi loads adds to its start-up, so most of ours wait for the first event.
  let loading: Promise<Bridge> | undefined;
  const load = async () => {
    const compiling = (await import("../module/compiled.ts")).compileAhead();
    const [{ Bridge }] = await Promise.all([import("./bridge.ts"), compiling]);
    return new Bridge(pi, host);
  };
  const bridge = () => (loading ??= load());
  const tell = async (ctx: ExtensionContext, event: Event) => void (await (await bridge()).send(event, ctx));
  const configure = async (_event: unknown, ctx: ExtensionContext) => (await bridge()).configure(ctx);

  let starter: NodeJS.Timeout | undefined;
  const onceDrawn = (ctx: ExtensionContext) => {
    const open = async () => ctx.isIdle() && tell(ctx, { type: "opened", body: {} });
    clearTimeout(starter);
    // If loading fails, so will the next handler, and Pi reports that.
    if (ctx.hasUI) starter = setTimeout(() => open().catch(() => {}), START_DELAY_MS).unref();
  };
  const forgotten = () => import("../pi/hidden/forgotten.ts");
  pi.on("session_before_fork", async (_event, ctx) => {
    const texts = (await forgotten()).forgottenIn(ctx.sessionManager);
    forking.compactAheadFork = { arrival: arrivalFrom(ctx.sessionManager.getBranch()), texts };
  });
  pi.on("session_start", async ({ reason }, ctx) => {
    const left = reason === "fork" && forking.compactAheadFork;
    if (left) {
      forking.compactAheadFork = undefined;
      const { inherited, forget } = await forgotten();
      // The pins arrive in between: the model is told of them without the texts, and one may be a text's only place.
      inherited.set(ctx.sessionManager.getSessionId(), left.texts);
      await tell(ctx, left.arrival);
      for (const gone of left.texts) forget(pi, ctx.sessionManager, gone);
    }
    onceDrawn(ctx);
  });
  pi.on("session_shutdown", async ({ reason }, ctx) => {
    clearTimeout(starter);
    if (reason === "quit" && !ctx.hasUI) await (await loading)?.exiting(ctx);
    await (await loading)?.close(ctx);
  });
  pi.on("before_agent_start", configure);
  pi.on("model_select", configure);

  pi.on("input", async ({ text, images = [] }, ctx) => {
    const tokens = estimateTokens({ role: "user", content: [{ type: "text", text }, ...images], timestamp: 0 });
    await (await bridge()).prompted(tokens, ctx);
  });
  pi.on("turn_start", (_event, ctx) => tell(ctx, { type: "turnStarted", body: {} }));
  pi.on("message_end", ({ message }, ctx) => {
    if (message.role === "toolResult" && message.content?.some?.((block) => block?.type === "image"))
      return tell(ctx, { type: "imagesComing", body: {} });
    if (message.role !== "assistant" || message.stopReason !== "error") return;
    const model = { provider: message.provider, id: message.model };
    const body = { error: String(message.errorMessage).slice(0, 2000), model, overflow: isContextOverflow(message) };
    return tell(ctx, { type: "refused", body });
  });
  pi.on("after_provider_response", async ({ status, headers }, ctx) => {
    if (status < 400) (await bridge()).responded(headers, ctx); // A failure may be a gateway's own.
  });
  pi.on("agent_settled", async ({ aborted }, ctx) => (await bridge()).settled(aborted === true, ctx));
  pi.on("cache_warming_decision", async (_event, ctx) => {
    const body = { first: await askedFirst() };
    const { warm } = await (await bridge()).send({ type: "warmingDue", body }, ctx);
    return warm === undefined ? undefined : { action: warm ? "warm" : "stop" };
  });
  onRequest(pi, async (messages, ctx) => (await bridge()).reshape(messages, ctx));

  pi.on("session_before_tree", async ({ preparation }, ctx) => {
    if (!preparation.userWantsSummary) return;
    // Pi sizes the branch's summary by the window, which a prompt that another extension swallowed has left lowered.
    await configure(undefined, ctx);
    await tell(ctx, { type: "prompted", body: { tokens: 0 } });
  });
  pi.on("session_tree", async ({ oldLeafId }, ctx) => {
    await (await bridge()).moved(ctx);
    await tell(ctx, arrivalFrom(oldLeafId ? ctx.sessionManager.getBranch(oldLeafId) : []));
    onceDrawn(ctx);
  });
  pi.on("session_before_compact", async (event, ctx) => (await bridge()).hold(event, ctx));
  pi.on("session_compact", (_event, ctx) => tell(ctx, { type: "branchChanged", body: {} }));
  pi.on("session_compact_failed", async ({ aborted }, ctx) => (await bridge()).compactionFailed(aborted, ctx));

  const command: Parameters<ExtensionAPI["registerCommand"]>[1] = {
    description: "Compaction: status, now, undo, pin, settings, help",
    handler: async (args, ctx) => (await bridge()).command(args, ctx),
    async getArgumentCompletions(prefix) {
      const { suggestions } = await (await bridge()).complete(prefix);
      return suggestions?.length ? suggestions : null;
    },
  };
  // Other extensions use the first name too, and Pi then numbers it.
  for (const name of ["auto-compact", "compact-ahead"]) pi.registerCommand(name, command);
  pi.registerCommand("auto-compact-status", {
    description: "Show context usage and when it will be compacted",
    handler: async (_args, ctx) => (await bridge()).command("status", ctx),
  });
  pi.registerFlag("compact-ahead", { type: "string", description: "The compaction strategy for this run, or off" });
  registerRecall(pi, bridge);
}
