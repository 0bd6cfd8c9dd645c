import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { AgentToolResult, ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** Written by stage.go. */
interface Props {
  tools: string[];
  results: Record<string, { content: AgentToolResult<undefined>["content"]; failed: boolean; terminate: boolean }>;
  notes: string[];
}

/** Stands in for every tool of a recorded conversation: each call gets its recorded result, and nothing runs. */
export default function props(pi: ExtensionAPI): void {
  const { tools, results, notes }: Props = JSON.parse(readFileSync(join(homedir(), "props.json"), "utf8"));

  for (const name of tools) {
    pi.registerTool({
      name,
      label: name,
      description: `The recorded ${name} tool`,
      parameters: { type: "object", properties: {}, additionalProperties: true },
      execute: async (id) => {
        const result = results[id];
        if (!result) throw new Error(`No result was recorded for ${id}`);
        return { content: result.content, details: undefined, isError: result.failed, terminate: result.terminate };
      },
    });
  }

  pi.registerCommand("replay-note", {
    description: "Add a recorded message to the context",
    handler: async (index) => {
      pi.sendMessage({ customType: "replay-note", content: notes[Number(index)] ?? "", display: false });
    },
  });
}
