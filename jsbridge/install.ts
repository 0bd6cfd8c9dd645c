// Turns Pi's events and commands into the protocol's events.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { estimateTokens } from "@earendil-works/pi-coding-agent";
import { piCompaction } from "./actions.ts";
import { Bridge } from "./bridge.ts";
import type { AutocompactHost } from "./coordination.ts";
import type { Event } from "./protocol.ts";
import { registerRecall } from "./recall.ts";
import { notify } from "./ui.ts";
import { onRequest } from "./versions.ts";

/** Lets Pi finish starting before the module does. A prompt that comes sooner starts it at once. */
const START_DELAY_MS = 200;

export function install(pi: ExtensionAPI, host?: AutocompactHost): void {
  const bridge = new Bridge(pi, host);
  const tell = async (ctx: ExtensionContext, event: Event) => void (await bridge.send(event, ctx));

  pi.on("session_start", (_event, ctx) => {
    if (ctx.hasUI) setTimeout(() => bridge.ask(ctx, () => {}), START_DELAY_MS).unref();
  });
  pi.on("session_shutdown", (_event, ctx) => bridge.close(ctx));
  pi.on("before_agent_start", (_event, ctx) => bridge.configure(ctx));
  pi.on("model_select", (_event, ctx) => bridge.configure(ctx));

  pi.on("input", ({ text, images = [] }, ctx) => {
    const tokens = estimateTokens({ role: "user", content: [{ type: "text", text }, ...images], timestamp: 0 });
    return tell(ctx, { type: "prompted", body: { tokens } });
  });
  pi.on("turn_start", (_event, ctx) => tell(ctx, { type: "turnStarted", body: {} }));
  pi.on("agent_settled", ({ aborted }, ctx) =>
    tell(ctx, { type: "settled", body: { idle: ctx.isIdle(), aborted: aborted === true } }),
  );
  onRequest(pi, (messages) => bridge.performer?.request.apply(messages) ?? messages);

  pi.on("session_before_tree", async ({ preparation }, ctx) => {
    if (preparation.userWantsSummary) await tell(ctx, { type: "prompted", body: { tokens: 0 } });
  });
  pi.on("session_tree", (_event, ctx) => tell(ctx, { type: "branchChanged", body: {} }));
  pi.on("session_before_compact", async (event, ctx) => {
    const compaction = await bridge.hold(event, ctx);
    return compaction && { compaction: { ...piCompaction(compaction), tokensBefore: event.preparation.tokensBefore } };
  });
  pi.on("session_compact", (_event, ctx) => tell(ctx, { type: "branchChanged", body: {} }));
  pi.on("session_compact_failed", ({ aborted }, ctx) => tell(ctx, { type: "piCompactionFailed", body: { aborted } }));

  const command = async (args: string, ctx: ExtensionContext) => {
    if (bridge.failure) return notify(ctx, "warning", bridge.failure);
    if (ctx.isIdle()) bridge.configure(ctx);
    await tell(ctx, { type: "commanded", body: { args } });
  };
  pi.registerCommand("auto-compact", {
    description: "Compaction ahead of time: status, now, pin, preview, history, off",
    handler: command,
    async getArgumentCompletions(prefix) {
      const { suggestions } = await bridge.send({ type: "completing", body: { prefix } });
      return suggestions?.length ? suggestions : null;
    },
  });
  pi.registerCommand("auto-compact-status", {
    description: "Show context usage and when it will be compacted",
    handler: (_args, ctx) => command("status", ctx),
  });
  registerRecall(pi, bridge);
}
