// Sends a kept request again, with one more message, so that the provider reads the rest from its cache.
import type { SimpleStreamOptions } from "@earendil-works/pi-ai";
import { field } from "./unchecked.ts";

/** Where each wire's payload has its messages. */
const MESSAGES: Record<string, string | undefined> = {
  "anthropic-messages": "messages",
  "openai-completions": "messages",
  "openai-responses": "input",
  "azure-openai-responses": "input",
  "openai-codex-responses": "input",
  "google-generative-ai": "contents",
  "google-vertex": "contents",
};

function messagesIn(api: string, payload: unknown): unknown[] | undefined {
  const messages = field(payload, MESSAGES[api] ?? "");
  return Array.isArray(messages) ? messages : undefined;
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
      const ours = messagesIn(api, built)?.findLast((message) => field(message, "role") === "user");
      // A cache mark on our message would pay to store what nobody reads.
      const unmarked = JSON.parse(JSON.stringify(ours, (key, value) => (key === "cache_control" ? undefined : value)));
      // Anthropic refuses a user's message after a system message.
      const isLast = (message: unknown) => api !== "anthropic-messages" || field(message, "role") !== "system";
      const messages = earlier.toSpliced(earlier.findLastIndex(isLast) + 1, 0, unmarked);
      // Gemini's payload holds the signal of the request that it was built for.
      const config = api.startsWith("google") && { config: { ...Object(field(kept, "config")), abortSignal: signal } };
      return { ...Object(kept), ...config, [MESSAGES[api] ?? ""]: messages };
    },
  };
}

/** Pi sets this from the messages that it is given, and ours has no image. */
export function visionHeader(provider: string, kept: unknown): Record<string, string> {
  const hasImages = provider === "github-copilot" && /"type":"(input_)?image(_url)?"/.test(JSON.stringify(kept));
  return hasImages ? { "Copilot-Vision-Request": "true" } : {};
}
