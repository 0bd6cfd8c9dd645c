// The recall_history tool.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Text, TruncatedText } from "@earendil-works/pi-tui";
import { Type } from "typebox";
import { RECALL_DESCRIPTION, RECALL_TOOL } from "../module/protocol.ts";
import { field, plain, text, whole } from "../pi/unchecked.ts";
import type { Bridge } from "./bridge.ts";

const parameters = Type.Object({
  query: Type.Optional(Type.String()),
  from: Type.Optional(Type.String()),
  id: Type.Optional(Type.String()),
  around: Type.Optional(Type.Integer()),
  offset: Type.Optional(Type.Integer()),
});

export function registerRecall(pi: ExtensionAPI, bridge: () => Promise<Bridge>): void {
  pi.registerTool({
    name: RECALL_TOOL,
    label: "Recall",
    description: RECALL_DESCRIPTION,
    parameters,
    annotations: { readOnlyHint: true },
    async execute(_call, { query, from, id, around, offset }, _signal, _onUpdate, ctx) {
      const answer = (await bridge()).recall({ query, from, id, around: whole(around), offset: whole(offset) }, ctx);
      return {
        content: [{ type: "text", text: answer.text }, ...answer.found],
        details: { headline: answer.headline },
      };
    },
    renderCall({ query, from, id, around, offset }, theme) {
      const target = [
        query && JSON.stringify(query),
        from && `in ${from}`,
        id,
        around && `±${around}`,
        offset && `from ${offset}`,
      ]
        .filter(Boolean)
        .join(" ");
      return new TruncatedText(`${theme.fg("toolTitle", theme.bold("recall"))} ${theme.fg("accent", plain(target))}`);
    },
    renderResult(result, { expanded }, theme) {
      const headline = expanded ? undefined : text(field(result.details, "headline"));
      return new Text(theme.fg("toolOutput", plain(headline ?? text(field(result.content[0], "text")) ?? "")), 0, 0);
    },
  });
}
