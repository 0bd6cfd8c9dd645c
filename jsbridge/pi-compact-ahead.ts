import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { install } from "./events/install.ts";

/** The extension, as Pi loads it. Pi lists it by this file's name. */
export default function compactAhead(pi: ExtensionAPI): void {
  install(pi);
}
