import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** Gives RPC clients /tree and /reload, which only the TUI has. In the TUI it says when Pi takes commands. */
export default function controls(pi: ExtensionAPI): void {
  pi.on("session_start", (_event, ctx) => {
    if (ctx.mode === "tui") ctx.ui.setStatus("test", "[ready]");
  });
  pi.registerCommand("test-tree", {
    description: "Move to an entry",
    handler: async (entryId, ctx) => {
      await ctx.navigateTree(entryId.trim(), { summarize: false });
    },
  });
  pi.registerCommand("test-reload", {
    description: "Reload extensions",
    handler: (_args, ctx) => ctx.reload(),
  });
}
