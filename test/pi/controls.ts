import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** Gives RPC clients /tree and /reload, which only the TUI has. */
export default function controls(pi: ExtensionAPI): void {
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
