// What Pi knows of a model's prices and its prompt cache.
import { join } from "node:path";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { readStoredCredential } from "@earendil-works/pi-coding-agent";
import type { Prices, Rates } from "../module/protocol.ts";
import { field, finite, whole } from "./unchecked.ts";

type Model = ExtensionContext["model"];

export const byTokenKind = (source: unknown): Rates => ({
  input: finite(field(source, "input")),
  output: finite(field(source, "output")),
  cacheRead: finite(field(source, "cacheRead")),
  cacheWrite: finite(field(source, "cacheWrite")),
});

export const pricesOf = (model: Model): Prices => ({
  base: byTokenKind(model?.cost),
  tiers: model?.cost?.tiers?.map((tier) => ({ above: whole(tier.inputTokensAbove), rates: byTokenKind(tier) })),
});

/** Pi's own way to a login's variables may refresh its token, so they are read from the file. */
export function cacheOf(model: Model, agentDir: string): { longRetention: boolean; cacheLifetimeMs: number } {
  const login = model && readStoredCredential(model.provider, join(agentDir, "auth.json"));
  const retention = field(field(login, "env"), "PI_CACHE_RETENTION") || process.env.PI_CACHE_RETENTION;
  const longRetention = retention === "long" && field(model?.compat, "supportsLongCacheRetention") !== false;
  return { longRetention, cacheLifetimeMs: 1000 * whole(model?.promptCache?.[longRetention ? "long" : "short"]) };
}

/** As Pi's footer decides on its "(sub)". Kimi's plan takes a key. */
export function onSubscription({ model, modelRegistry: registry }: ExtensionContext): boolean {
  if (!model || model.provider === "kimi-coding") return model !== undefined;
  return registry.isUsingOAuth(model) && registry.getProvider(model.provider)?.auth.oauth?.isSubscription === true;
}
