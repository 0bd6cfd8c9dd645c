// The recall_history tool.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Text, TruncatedText } from "@earendil-works/pi-tui";
import { Type } from "typebox";
import type { Bridge } from "./bridge.ts";
import { RECALL_TOOL } from "./protocol.ts";
import { field, plain, text, whole } from "./unchecked.ts";

// Every request pays for these words.
const description =
  "Search earlier messages and full tool output that compaction removed from your context. " +
  "Give query (words, a path, exact error text), or a result's id to read that entry. offset skips results, or bytes of the entry.";

const parameters = Type.Object({
  query: Type.Optional(Type.String()),
  id: Type.Optional(Type.String()),
  offset: Type.Optional(Type.Integer()),
});

export function registerRecall(pi: ExtensionAPI, bridge: () => Promise<Bridge>): void {
  pi.registerTool({
    name: RECALL_TOOL,
    label: "Recall",
    description,
    parameters,
    annotations: { readOnlyHint: true },
    async execute(_call, { query, id, offset }, _signal, _onUpdate, ctx) {
      const answer = (await bridge()).recall({ query, id, offset: whole(offset) }, ctx);
      return { content: [{ type: "text", text: answer.text }], details: { headline: answer.headline } };
    },
    renderCall({ query, id, offset }, theme) {
      const target = [query && JSON.stringify(query), id, offset && `from ${offset}`].filter(Boolean).join(" ");
      return new TruncatedText(`${theme.fg("toolTitle", theme.bold("recall"))} ${theme.fg("accent", plain(target))}`);
    },
    renderResult(result, { expanded }, theme) {
      const headline = expanded ? undefined : text(field(result.details, "headline"));
      return new Text(theme.fg("toolOutput", plain(headline ?? text(field(result.content[0], "text")) ?? "")), 0, 0);
    },
  });
}
