// Images that have left the requests. Pi stores that as a context edit, in which a line stands for each.
import { createHash } from "node:crypto";
import type { TextContent } from "@earendil-works/pi-ai";
import type { ContextEditEntry } from "@earendil-works/pi-coding-agent";
import { RECALL_TOOL } from "../module/protocol.ts";
import { field } from "./unchecked.ts";

export type Replacement = NonNullable<ContextEditEntry["replacement"]>;

const LINE = /^\[Image left out of this request\. [\w :]+ id [\w-]+\]$/;

const sha1 = (data: unknown) => createHash("sha1").update(String(data), "latin1").digest("hex");

export const isLine = (block: unknown): boolean =>
  typeof field(block, "textSignature") === "string" && LINE.test(String(field(block, "text")));

/** A line has the digest of its image, so what was noted of a message holds for it with either. */
export const digestOf = (block: unknown): string =>
  isLine(block) ? String(field(block, "textSignature")) : sha1(field(block, "data"));

export function lineFor(image: unknown, entry: string, recall: boolean): TextContent {
  const text = `[Image left out of this request. ${recall ? `To see it: ${RECALL_TOOL} with` : "It has the"} id ${entry}]`;
  return { type: "text", text, textSignature: digestOf(image) };
}

const sealOf = (content: unknown) =>
  createHash("sha1")
    .update(JSON.stringify([content]))
    .digest("hex");

/** Another extension's edit may hold our lines too, or be a draft of ours that it has changed. Neither has a matching seal. */
export const sealed = (content: Replacement["content"]) => ({ content, autoCompact: sealOf(content) });

export const isSealed = (edit: Replacement | null): edit is Replacement =>
  field(edit, "autoCompact") !== undefined && field(edit, "autoCompact") === sealOf(edit?.content);
