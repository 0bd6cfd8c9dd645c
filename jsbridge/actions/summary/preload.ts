// The request with which a local server reads a compacted context before the next prompt.
// No hook sees it. So besides the summary and the newest reply, it holds only messages that the hooks have let through as they are.
import { isDeepStrictEqual } from "node:util";
import type { AgentMessage, StreamFn } from "@earendil-works/pi-agent-core";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { convertToLlm } from "@earendil-works/pi-coding-agent";
import type { Preload } from "../../module/protocol.ts";
import { PRELOAD_PROMPT, TELL_TYPE } from "../../module/protocol.ts";
import { Quoter } from "../../pi/hidden/quoter.ts";
import { field } from "../../pi/unchecked.ts";
import type { Kept } from "./last-request.ts";

const messagesOf = (payload: unknown): unknown[] => [field(payload, "messages")].flat();
const isSystem = (message: unknown) => ["system", "developer"].includes(String(field(message, "role")));

/** Reads the conversation now. The function that it returns sends the request, and says whether the server has answered. */
export function preloading(ctx: ExtensionContext, action: Preload, record: string, kept: Kept, stream: StreamFn) {
  const { model } = ctx;
  const quoter = new Quoter(ctx.sessionManager);
  const [from, leaf] = [quoter.indexOf(action.firstKept), quoter.indexOf(kept.about.leaf)];
  const sameModel = model?.provider === kept.about.model.provider && model.id === kept.about.model.id;
  const unseenPin = quoter.branch.slice(leaf + 1).some((entry) => field(entry, "customType") === TELL_TYPE);
  if (!sameModel || from < 0 || leaf < 0 || quoter.masked || unseenPin) return undefined;

  const summary = quoter.summary(action.summary, action.base) + record;
  const reply = quoter.messages(Math.max(from, leaf + 1), quoter.branch.length).slice(0, 1);
  const messages: AgentMessage[] = [
    { role: "compactionSummary", summary, tokensBefore: 0, timestamp: 0 },
    ...quoter.messages(from, leaf + 1),
    ...reply.filter(({ role }) => role === "assistant"),
    { role: "user", content: PRELOAD_PROMPT, timestamp: Date.now() },
  ];
  const onPayload = (built: unknown) => {
    const [ours, sent] = [messagesOf(built), messagesOf(kept.payload)];
    const old = ours.slice(1, field(ours.at(-2), "role") === "assistant" ? -2 : -1);
    const limit = field(built, "max_tokens") ? { max_tokens: 1 } : { max_completion_tokens: 1 };
    const payload = { ...Object(kept.payload), ...limit, messages: [...sent.filter(isSystem), ...ours] };
    if (!isDeepStrictEqual(old, sent.slice(sent.length - old.length)) || quoter.revealedBy(payload))
      throw new Error("the server has not been sent these messages");
    return payload;
  };
  // The registry takes a plain context, and brings it into the form that the type asks for.
  const context = { messages: convertToLlm(messages) } as Parameters<StreamFn>[1];
  const sessionId = ctx.sessionManager.getSessionId();
  return async (signal: AbortSignal): Promise<boolean> => {
    const events = await stream(model, context, { sessionId, signal, onPayload });
    return !["error", "aborted"].includes((await events.result()).stopReason);
  };
}
