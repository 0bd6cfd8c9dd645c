// The recall_history tool.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { getLatestCompactionEntry } from "@earendil-works/pi-coding-agent";
import { Text, TruncatedText } from "@earendil-works/pi-tui";
import { Type } from "typebox";
import type { Bridge } from "./bridge.ts";
import { RECALL_TOOL } from "./protocol.ts";
import { messagesBefore, recallParts, textOf } from "./transcript.ts";
import { plain } from "./ui.ts";
import { field, text, whole } from "./unchecked.ts";

// Every request pays for these words.
const description =
  "Search earlier messages and full tool output that compaction removed from your context. " +
  "Give query (words, a path, exact error text), or a result's id to read that entry. offset continues either.";

const parameters = Type.Object({
  query: Type.Optional(Type.String()),
  id: Type.Optional(Type.String()),
  offset: Type.Optional(Type.Integer()),
});

export function registerRecall(pi: ExtensionAPI, bridge: Bridge): void {
  pi.registerTool({
    name: RECALL_TOOL,
    label: "Recall",
    description,
    parameters,
    annotations: { readOnlyHint: true },
    async execute(_call, { query, id, offset }, _signal, _onUpdate, ctx) {
      const branch = ctx.sessionManager.getBranch();
      const compaction = getLatestCompactionEntry(branch);
      const parts = () =>
        compaction ? recallParts(messagesBefore(branch, compaction.firstKeptEntryId, compaction.id)) : [];
      const answer = bridge.ask(ctx, (module) =>
        module.read("begin_recall", { query, id, offset: whole(offset) }, parts()),
      );
      if (!answer) throw new Error(bridge.failure);
      return { content: [{ type: "text", text: answer.text }], details: { headline: answer.headline } };
    },
    renderCall({ query, id, offset }, theme) {
      const target = [query && JSON.stringify(query), id, offset && `from ${offset}`].filter(Boolean).join(" ");
      return new TruncatedText(`${theme.fg("toolTitle", theme.bold("recall"))} ${theme.fg("accent", plain(target))}`);
    },
    renderResult(result, { expanded }, theme) {
      const headline = expanded ? undefined : text(field(result.details, "headline"));
      return new Text(theme.fg("toolOutput", plain(headline ?? textOf(result.content))), 0, 0);
    },
  });
}
