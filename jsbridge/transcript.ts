// A branch's text, for the summarizer, the record and recall.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { ContextEditEntry, SessionEntry } from "@earendil-works/pi-coding-agent";
import {
  convertToLlm,
  getLatestCompactionEntry,
  parseSkillBlock,
  sessionEntryToContextMessages,
} from "@earendil-works/pi-coding-agent";
import type { Part } from "./module.ts";

type Content = NonNullable<ContextEditEntry["replacement"]>["content"];
export type Said = [entry: string, message: AgentMessage];

export function textOf(content: Content): string {
  return typeof content === "string"
    ? content
    : content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}

/** The messages of branch[from:to] as the model saw them. Pi's own projection stops at the last compaction. */
export function* messagesOf(branch: SessionEntry[], from: number, to: number): Generator<Said> {
  const edits = new Map(branch.flatMap((e) => (e.type === "context_edit" ? [[e.targetId, e.replacement]] : [])));
  for (const entry of branch.slice(from, to)) {
    const edit = edits.get(entry.id);
    if (entry.type === "compaction" || edit === null) continue;
    for (const message of sessionEntryToContextMessages(entry)) {
      if (message.role === "system") continue;
      const content = typeof edit?.content === "string" ? [{ type: "text", text: edit.content }] : edit?.content;
      yield [entry.id, content ? ({ ...message, content } as AgentMessage) : message];
    }
  }
}

/** The messages before the first of these entries, or all of them if none is on the branch. */
export function messagesBefore(branch: SessionEntry[], ...ids: (string | undefined)[]): Generator<Said> {
  const end = branch.findIndex((entry) => ids.includes(entry.id));
  return messagesOf(branch, 0, end < 0 ? branch.length : end);
}

/** The user's words, and the paths of the tool calls that worked. */
export function* recordParts(messages: Iterable<Said>): Generator<Part> {
  const calls = new Map<string, { name: string; arguments?: Record<string, unknown> }>();
  for (const [entry, message] of messages) {
    if (message.role === "user") {
      yield* userParts(entry, message.content);
    } else if (message.role === "assistant") {
      for (const block of message.content) if (block.type === "toolCall") calls.set(block.id, block);
    } else if (message.role === "toolResult") {
      const nested = message.nestedCalls?.calls.filter((call) => call.status === "ok") ?? [];
      for (const call of message.isError ? nested : [calls.get(message.toolCallId), ...nested]) {
        const path = call?.arguments?.path;
        if (typeof path === "string") yield { entry, kind: "path", name: call?.name, text: path };
      }
    }
  }
}

/** All that has left the context, except the model's thinking. */
export function* recallParts(branch: SessionEntry[]): Generator<Part> {
  const compaction = getLatestCompactionEntry(branch);
  for (const [entry, message] of compaction ? messagesBefore(branch, compaction.firstKeptEntryId, compaction.id) : []) {
    if (message.role === "user") {
      yield* userParts(entry, message.content);
    } else if (message.role === "assistant") {
      for (const block of message.content) {
        if (block.type === "text") yield { entry, kind: "assistant", text: block.text };
        if (block.type === "toolCall")
          yield { entry, kind: "toolCall", name: block.name, text: lines(block.arguments) };
      }
    } else if (message.role === "toolResult") {
      yield { entry, kind: "toolResult", name: message.toolName, text: textOf(message.content) };
      yield* images(entry, message.content);
    } else {
      // This is also what drops a `!!` command.
      for (const { content } of convertToLlm([message])) {
        yield { entry, kind: "other", name: message.role, text: textOf(content) };
      }
    }
  }
}

function* userParts(entry: string, content: Content): Generator<Part> {
  const text = textOf(content);
  const skill = parseSkillBlock(text);
  yield { entry, kind: "user", text: skill ? skill.userMessage : text };
  if (skill) yield { entry, kind: "skill", name: skill.name };
  yield* images(entry, content);
}

function* images(entry: string, content: Content): Generator<Part> {
  if (typeof content === "string") return;
  for (const block of content) if (block.type === "image") yield { entry, kind: "image", name: block.mimeType };
}

function lines(values: Record<string, unknown> | undefined): string {
  return Object.entries(values ?? {})
    .map(([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join("\n");
}
