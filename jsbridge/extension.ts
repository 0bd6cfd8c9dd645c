import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { install } from "./install.ts";

/** The extension, as Pi loads it. */
export default function compactAhead(pi: ExtensionAPI): void {
  install(pi);
}
