// The library, for programs that embed Pi.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { install } from "./events/install.ts";
import { apart } from "./module/module.ts";
import type { AutocompactHost } from "./pi/coordination.ts";

export type { AutocompactHost };
export type AutocompactPass = 1 | 2 | 3;

/** The context size at which a pass of the ladder is due. Ratios default to 0.5, 0.75 and 0.95. */
export function thresholdTokens(
  pass: AutocompactPass,
  contextWindow: number,
  baselineTokens = 0,
  ratios: Partial<Record<AutocompactPass, number>> = {},
): number {
  const byPass = [ratios[1] ?? 0, ratios[2] ?? 0, ratios[3] ?? 0];
  return apart((module) => module.call("threshold_tokens", { pass, contextWindow, baselineTokens, ratios: byPass }));
}

/** Installs the extension, with coordination state read from `host`. It releases everything at `session_shutdown`. */
export function installAutocompactRuntime(host: AutocompactHost, pi: ExtensionAPI): void {
  install(pi, host);
}
