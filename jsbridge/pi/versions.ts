// Every difference between the Pi versions that we support. docs/promises.md lists those that a user can notice.
import type { AgentMessage, StreamFn } from "@earendil-works/pi-agent-core";
import type { ProviderHeaders, Usage } from "@earendil-works/pi-ai";
import * as Ai from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import * as Pi from "@earendil-works/pi-coding-agent";
import { agentDirOf } from "./agent-dir.ts";

/** Compaction drafts and `context_with_system` came in 0.87, together with this export. */
export const hasDrafts = "buildSessionProjection" in Pi;

/** Before 1.2, Pi calls itself idle while it checks whether to compact for a prompt. No export came with the change. */
export const idleBeforeRun = /^(0|1\.[01])\./.test(Pi.VERSION);

/** Before 1.8, usage reaches Pi's totals only as part of a compaction. */
export const canBill = (pi: ExtensionAPI): boolean => typeof pi.appendUsage === "function";

export function bill(pi: ExtensionAPI, provider: string, model: string, usage: Usage): void {
  if (canBill(pi)) pi.appendUsage({ kind: "auto-compact", provider, model, usage });
}

/** Before 1.4, the summarizer's output was capped at 80% of this. It is ignored since. */
export const SUMMARY_RESERVE = Pi.DEFAULT_COMPACTION_SETTINGS.reserveTokens;

/** Changing messages in `context` folds system messages together and breaks the prompt cache, but old Pi has none. */
export function onRequest(
  pi: ExtensionAPI,
  reshape: (messages: AgentMessage[], ctx: ExtensionContext) => Promise<AgentMessage[]>,
): void {
  const handler = async (event: { messages: AgentMessage[] }, ctx: ExtensionContext) => ({
    messages: await reshape(event.messages, ctx),
  });
  if (hasDrafts) pi.on("context_with_system", handler);
  else pi.on("context", handler);
}

/** 0.85 lacks `getSettings`, so there they are read from disk. */
export function settingsOf(pi: ExtensionAPI, ctx: ExtensionContext): Pi.SettingsManager {
  return typeof pi.getSettings === "function"
    ? Pi.SettingsManager.inMemory(pi.getSettings())
    : Pi.SettingsManager.create(ctx.cwd, agentDirOf(pi, ctx), { projectTrusted: ctx.isProjectTrusted() });
}

/** Before 1.4 a second dialog in the terminal replaces the first, whose owner then waits for good. */
export const canAskUnbidden = (ctx: ExtensionContext): boolean =>
  ctx.mode !== "tui" || Pi.VERSION.localeCompare("1.4", "en", { numeric: true }) >= 0;

/** 0.85 warms no cache. */
export const warmingOf = (settings: Pi.SettingsManager) =>
  typeof settings.getCacheWarmingMode === "function" ? settings.getCacheWarmingMode() : undefined;

/** How Pi names itself to providers since 1.4. Before that it added headers, which are kept with the last request. */
export const identity = { attribution: Ai.PI_ATTRIBUTION, version: Pi.VERSION, client: "pi-coding-agent" };

/** Goes through the registry, which knows the providers that extensions register. It can stream since 0.86. */
export function streamOf(
  { modelRegistry: registry }: ExtensionContext,
  amend: (model: { provider: string; id: string }, headers?: ProviderHeaders) => ProviderHeaders,
): StreamFn {
  return async (model, context, options) => {
    const transformHeaders = (headers?: ProviderHeaders) => amend(model, headers);
    if (typeof registry.streamSimple === "function")
      return registry.streamSimple(model, context, { ...options, transformHeaders });
    const auth = await registry.getApiKeyAndHeaders(model);
    const provider = registry.getProvider(model.provider);
    if (!auth.ok || !provider) throw new Error(auth.ok ? `Unknown provider ${model.provider}` : auth.error);
    const { apiKey, env, baseUrl = model.baseUrl } = auth;
    const headers = transformHeaders({ ...auth.headers, ...options?.headers });
    return provider.streamSimple({ ...model, baseUrl }, context, { ...options, apiKey, headers, env });
  };
}

/** Before 0.86, `pi.on` returns nothing, and a handler stays for good. */
export const unsubscribeIfPossible = (unsubscribe: (() => void) | undefined): void => unsubscribe?.();

/** Before 0.87 a run does not see a message that is added during it, and the next run's request would not extend the last. */
export const quietDelivery = (ctx: ExtensionContext) =>
  hasDrafts || ctx.isIdle() ? { triggerTurn: false } : { deliverAs: "nextTurn" as const };

/** 0.85 does not store the system prompt in the conversation. */
export const unstoredPrompt = (ctx: ExtensionContext): string => (hasDrafts ? "" : ctx.getSystemPrompt());
