// A message as one text, in which a place is a number. The order of its parts belongs to the stored format.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import { HIDDEN, SEPARATOR } from "../../module/protocol.ts";
import { digestOf, isLine } from "../images.ts";

type Change = (text: string) => string;

/** Changes each text that can be quoted. The message must have been normalized. */
function mapTexts(message: AgentMessage, change: Change): AgentMessage {
  if (message.role === "bashExecution")
    return { ...message, command: change(message.command), output: change(message.output) };
  if ("summary" in message) return { ...message, summary: change(message.summary) };
  if (typeof message.content === "string") return message;
  const content = message.content.flatMap((block): object[] => {
    if (block.type === "text" && !isLine(block)) return [{ ...block, text: change(block.text) }];
    if (block.type === "toolCall") return [{ ...block, arguments: mapValue(block.arguments, change) }];
    // Thinking is signed, and an image is one word, so each stays whole or goes.
    if (block.type === "thinking") return change(block.thinking) === block.thinking ? [block] : [];
    const digest = digestOf(block);
    return change(digest) === digest ? [block] : [{ type: "text", text: HIDDEN }];
  });
  return { ...message, content } as AgentMessage;
}

function mapValue(value: unknown, change: Change): unknown {
  if (Array.isArray(value)) return value.map((item) => mapValue(item, change));
  if (value && typeof value === "object")
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapValue(item, change)]));
  const changed = value === undefined ? "undefined" : change(String(value));
  return changed === String(value) ? value : changed;
}

export function joinedText(message: AgentMessage | undefined): string {
  const texts: string[] = [];
  if (message) mapTexts(message, (text) => texts[texts.push(text) - 1] ?? text);
  return texts.join(SEPARATOR);
}

/** Hides the spans of a message's joined text, and each of the forgotten texts. */
export function hideIn(message: AgentMessage, spans: number[], forgotten: string[]): AgentMessage {
  let offset = 0;
  return mapTexts(message, (text) => {
    offset += text.length + 1;
    return hide(text, spans, forgotten, offset - text.length - 1);
  });
}

/** The same for one text, which begins at an offset of the spans. */
export function hide(text: string, spans: number[], forgotten: string[] = [], offset = 0): string {
  const found: [number, number][] = [];
  for (let i = 0; i < spans.length; i += 2) {
    const [from, to] = [Math.max((spans[i] ?? 0) - offset, 0), Math.min((spans[i + 1] ?? 0) - offset, text.length)];
    if (from < to) found.push([from, to]);
  }
  for (const gone of forgotten) {
    for (let at = text.indexOf(gone); at >= 0; at = text.indexOf(gone, at + gone.length))
      found.push([at, at + gone.length]);
  }
  let [shown, done] = ["", 0];
  for (const [from, to] of found.sort(([a], [b]) => a - b)) {
    if (from > done || !shown) shown += text.slice(done, from) + HIDDEN;
    done = Math.max(done, to);
  }
  return shown + text.slice(done);
}

/** Visits every string within a value, such as a provider's payload. Another extension's may be circular. */
export function eachString(
  holder: unknown,
  visit: (text: string, holder: object, key: string) => void,
  seen = new Set<object>(),
): void {
  if (!holder || typeof holder !== "object" || ArrayBuffer.isView(holder) || seen.has(holder)) return;
  for (const [key, value] of Object.entries(holder)) {
    if (typeof value === "string") visit(value, holder, key);
    else eachString(value, visit, seen.add(holder));
  }
}

export function stringsIn(value: unknown): Set<string> {
  const strings = new Set<string>();
  eachString([value], (text) => strings.add(text));
  return strings;
}
