// What Pi's catalogue says of a model's prices and its prompt cache.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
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

export const cacheLifetimeMs = (model: Model): number =>
  1000 * whole(model?.promptCache?.[process.env.PI_CACHE_RETENTION === "long" ? "long" : "short"]);
