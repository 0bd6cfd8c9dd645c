// Pi opens session files without checking them, so an old or hand-edited one can hold messages of any shape.
// Every message that we read passes through here, and then has the shape that Pi's types promise.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { ContextEditEntry, SessionEntry } from "@earendil-works/pi-coding-agent";
import { sessionEntryToContextMessages } from "@earendil-works/pi-coding-agent";
import { field, text } from "./unchecked.ts";

const EDITABLE = ["user", "assistant", "toolResult", "custom"];

/** An entry's messages, with a context edit applied as Pi applies it. */
export function messagesIn(entry: SessionEntry, edit?: ContextEditEntry["replacement"]): AgentMessage[] {
  if (edit === null || (entry.type === "message" && !entry.message)) return [];
  // Nearly all are sound, and a long conversation has too many to copy.
  if (!edit && entry.type === "message" && isSound(entry.message)) return [entry.message];
  return sessionEntryToContextMessages(entry).map((message) =>
    normalize(edit && EDITABLE.includes(message.role) ? ({ ...message, content: edit.content } as never) : message),
  );
}

export function normalize<M extends AgentMessage>(message: M): M {
  switch (message.role) {
    case "bashExecution":
      return { ...message, command: stringAt(message, "command"), output: stringAt(message, "output") };
    case "branchSummary":
    case "compactionSummary":
      return { ...message, summary: stringAt(message, "summary") };
    case "toolResult": {
      const calls = list(message.nestedCalls?.calls).map(callOf);
      const nestedCalls = message.nestedCalls && { ...message.nestedCalls, calls };
      return {
        ...message,
        toolName: stringAt(message, "toolName"),
        toolCallId: stringAt(message, "toolCallId"),
        content: blocksOf(message.content),
        nestedCalls,
      };
    }
    default:
      return { ...message, content: blocksOf(field(message, "content")) };
  }
}

function isSound(message: AgentMessage): boolean {
  if (message.role === "toolResult") {
    if (message.nestedCalls || typeof message.toolName !== "string" || typeof message.toolCallId !== "string")
      return false;
  } else if (message.role !== "user" && message.role !== "assistant") return false;
  const content: unknown = message.content;
  return Array.isArray(content) && content.every(isSoundBlock);
}

function isSoundBlock(block: Record<string, unknown> | null): boolean {
  if (block?.type === "text" || block?.type === "thinking") return typeof block[block.type] === "string";
  return (
    block?.type === "toolCall" &&
    typeof block.id === "string" &&
    typeof block.name === "string" &&
    typeof block.arguments === "object" &&
    block.arguments !== null
  );
}

function blocksOf(content: unknown): object[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return list(content).map((block) => {
    const type = field(block, "type");
    if (type === "toolCall") return callOf(block);
    const key = type === "image" ? "mimeType" : type === "text" || type === "thinking" ? type : undefined;
    return key && typeof field(block, key) !== "string" ? { ...block, [key]: "" } : block;
  });
}

function callOf(call: object): object {
  const given = field(call, "arguments") ?? {};
  const values = typeof given === "object" ? given : { arguments: given };
  return { ...call, id: stringAt(call, "id"), name: stringAt(call, "name"), arguments: values };
}

const stringAt = (value: unknown, key: string): string => text(field(value, key)) ?? "";

const list = (value: unknown): object[] =>
  Array.isArray(value) ? value.filter((item) => item && typeof item === "object") : [];
