// DoomPi's task and team state, and its plan. We only ever read them.
import type { ExtensionAPI, SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Contribution, CoordinationSnapshot } from "../module/protocol.ts";
import { field, finite, messageOf, text } from "./unchecked.ts";

/** The little that we use of a Cordis context. */
export interface AutocompactHost {
  get(service: string): unknown;
}

interface Contributions {
  snapshot(): { entries?: unknown[]; errors?: unknown[] };
}

export function survey(pi: ExtensionAPI, branch: SessionEntry[], host?: AutocompactHost): CoordinationSnapshot {
  const planEntry = branch.findLast((e) => e.type === "custom" && e.customType === "agent-harness-plan-document");
  const document = field(planEntry, "data");
  const plan = { planPath: text(field(document, "path")), plan: text(field(document, "content")) };
  try {
    const root = host ?? findHost(pi);
    if (!root) return plan;
    const service = root.get("doom/context-contributions") as Contributions | undefined;
    if (!service) return { ...plan, unavailable: "DoomPi offers no context contributions" };
    const { entries, errors } = service.snapshot();
    return {
      ...plan,
      entries: entries?.map((entry) => contribution(entry, "text")),
      errors: errors?.map((error) => contribution(error, "message")),
    };
  } catch (error) {
    return { ...plan, unavailable: messageOf(error) };
  }
}

/** A host answers before `emit` returns. */
function findHost(pi: ExtensionAPI): AutocompactHost | undefined {
  let root: AutocompactHost | undefined;
  pi.events.emit("doom:cordis:host:v1:query", {
    protocol: "doom.cordis.host",
    abiVersion: 1,
    kind: "query",
    requestId: crypto.randomUUID(),
    source: "pi-compact-ahead",
    accept(answer: { root: AutocompactHost }) {
      root ??= answer.root;
    },
  });
  return root;
}

function contribution(value: unknown, textKey: string): Contribution {
  const [source, id, label, body] = ["source", "id", "label", textKey].map((key) => text(field(value, key)));
  return { source, id, label, order: finite(field(value, "order")), text: body };
}
