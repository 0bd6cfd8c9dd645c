// Where a virtual model sends a summary.

import { setTimeout as delay } from "node:timers/promises";
import type { ThinkingLevel } from "@earendil-works/pi-agent-core";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { buildSessionContext, convertToLlm } from "@earendil-works/pi-coding-agent";
import type { ModelFound, ModelRef } from "../../module/protocol.ts";
import { Quoter } from "../../pi/hidden/quoter.ts";
import { findModel } from "../../pi/setup.ts";
import { sentEntries } from "../../pi/transcript.ts";

/** A router may ask a model of its own. After this long, the summary is routed like any other request. */
const ROUTING_MS = 30_000;

/**
 * Pi routes its own summary by the whole conversation, and gives extensions no call for that. So we begin
 * a request with the conversation, and stop it before anything is sent: the failure names the routed model.
 * Returns nothing for a model that is not virtual.
 */
export function route(
  ctx: ExtensionContext,
  { provider, id }: ModelRef,
  thinking: ThinkingLevel,
): Promise<ModelFound | undefined> | undefined {
  const model = ctx.modelRegistry.find(provider, id);
  if (model?.api !== "pi-virtual") return undefined;
  const quoter = new Quoter(ctx.sessionManager);
  const context = sentEntries(ctx.sessionManager);
  const system = buildSessionContext(quoter.branch).messages.filter(({ role }) => role === "system");
  const messages = convertToLlm([...system, ...context.flatMap((entry) => quoter.message(entry) ?? [])]);
  const stopped = ctx.modelRegistry.streamSimple(
    model,
    { messages },
    {
      reasoning: thinking === "off" ? undefined : thinking,
      transformHeaders: () => Promise.reject(new Error("only the route was wanted")),
    },
  );
  return Promise.race([stopped.result(), delay(ROUTING_MS, undefined, { ref: false })])
    .then((reply) =>
      reply && reply.api !== model.api ? findModel(ctx, { provider: reply.provider, id: reply.model }) : undefined,
    )
    .catch(() => undefined);
}
