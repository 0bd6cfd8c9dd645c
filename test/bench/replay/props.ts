import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { AgentToolResult, ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** Written by stage.go. */
interface Props {
  tools: string[];
  results: Record<string, Result>;
  notes: string[];
  reread: string;
}

interface Result {
  content: AgentToolResult<undefined>["content"];
  failed: boolean;
  terminate: boolean;
  pauseMs?: number;
}

/** Stands in for every tool of a recorded conversation: each call gets its recorded result, and nothing runs. */
export default function props(pi: ExtensionAPI): void {
  const { tools, results, notes, reread }: Props = JSON.parse(readFileSync(join(homedir(), "props.json"), "utf8"));

  for (const name of tools) {
    pi.registerTool({
      name,
      label: name,
      description: `The recorded ${name} tool`,
      parameters: { type: "object", properties: {}, additionalProperties: true },
      execute: async (id) => {
        const result = results[id.replace(/_again$/, "")];
        if (!result) throw new Error(`No result was recorded for ${id}`);
        const { content, failed, terminate, pauseMs } = result;
        if (id.endsWith("_again")) return { content: [{ type: "text", text: reread }], details: undefined, terminate };
        return { content, details: pauseMs ? { pauseMs } : undefined, isError: failed, terminate };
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
