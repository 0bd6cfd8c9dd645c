// Sends a kept request again, with one more message, so that the provider reads the rest from its cache.
import type { SimpleStreamOptions } from "@earendil-works/pi-ai";
import { field } from "./unchecked.ts";

export const COPILOT = "github-copilot";

/** Where each wire's payload has its messages. */
const MESSAGES: Record<string, string[] | undefined> = {
  "anthropic-messages": ["messages"],
  "bedrock-converse-stream": ["messages"],
  "mistral-conversations": ["messages"],
  "openai-completions": ["messages"],
  "openai-responses": ["input"],
  "azure-openai-responses": ["input"],
  "openai-codex-responses": ["input"],
  "google-interactions": ["input"],
  "google-generative-ai": ["contents"],
  "google-vertex": ["contents"],
  "pi-messages": ["context", "messages"],
};

function messagesIn(api: string, payload: unknown): unknown[] | undefined {
  const messages = MESSAGES[api]?.reduce(field, payload);
  return Array.isArray(messages) ? messages : undefined;
}

const replacing = (holder: unknown, [key, ...rest]: string[], value: unknown): unknown =>
  key ? { ...Object(holder), [key]: replacing(field(holder, key), rest, value) } : value;

const isUsers = (message: unknown) => field(message, "role") === "user" || field(message, "type") === "user_input";

/** A cache mark on our message would pay to store what nobody reads. It is a field, or on Bedrock a block. */
function unmarked(key: string, value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((block) => !field(block, "cachePoint"));
  return key === "cache_control" ? undefined : value;
}

/** Which wire a virtual model's request takes is known only once it has been routed. */
export const neverResends = (api = ""): boolean => api !== "pi-virtual" && !MESSAGES[api];

export const canResend = (api: string, payload: unknown): boolean => messagesIn(api, payload) !== undefined;

/** The options that turn a request for one message into the kept request, followed by that message. */
export function resending(api: string, kept: unknown, sessionId: string, signal: AbortSignal): SimpleStreamOptions {
  return {
    // The id is the cache's key. The next two keep us off the conversation's thread and socket.
    sessionId,
    disableContinuation: true,
    transport: "sse",
    onPayload(built) {
      const earlier = messagesIn(api, kept) ?? [];
      const ours = [JSON.parse(JSON.stringify(messagesIn(api, built)?.findLast(isUsers), unmarked))];
      // Mistral refuses a user's message after a tool's, and Anthropic after a system message.
      if (api === "mistral-conversations" && field(earlier.at(-1), "role") === "tool")
        ours.unshift({ role: "assistant", content: "Read." });
      const isLast = (message: unknown) => api !== "anthropic-messages" || field(message, "role") !== "system";
      const messages = earlier.toSpliced(earlier.findLastIndex(isLast) + 1, 0, ...ours);
      // Gemini's payload holds the signal of the request that it was built for.
      const live = MESSAGES[api]?.[0] === "contents" ? replacing(kept, ["config", "abortSignal"], signal) : kept;
      return replacing(live, MESSAGES[api] ?? [], messages);
    },
  };
}

/** Pi sets this from the messages that it is given, and ours has no image. */
export function visionHeader(provider: string, kept: unknown): Record<string, string> {
  const hasImages = provider === COPILOT && /"type":"(input_)?image(_url)?"/.test(JSON.stringify(kept));
  return hasImages ? { "Copilot-Vision-Request": "true" } : {};
}
