import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

/** Counts runs and compactions in the footer, which is in view wherever the user has scrolled, and stands in for Pi's menus. */
export default function stage(pi: ExtensionAPI): void {
  const count = (_event: unknown, ctx: ExtensionContext) => {
    const branch = ctx.sessionManager.getBranch();
    const compactions = branch.filter(({ type }) => type === "compaction").length;
    ctx.ui.setStatus("a", `[${prompts(ctx).length} runs, ${compactions} compactions]`);
  };
  // A count in the midst of a run would let the test's next prompt steer that run.
  let running = false;
  pi.on("agent_start", () => {
    running = true;
  });
  pi.on("agent_settled", (event, ctx) => {
    running = false;
    count(event, ctx);
  });
  pi.on("session_compact", (event, ctx) => (running ? undefined : count(event, ctx)));
  pi.registerCommand("to-light", { handler: async (_args, ctx) => void ctx.ui.setTheme("light") });
  pi.registerCommand("to-tree", {
    handler: async (_args, ctx) => void (await ctx.navigateTree(beforeLastPrompt(ctx))),
  });
  pi.registerCommand("to-fork", {
    handler: async (_args, ctx) => void (await ctx.fork(prompts(ctx).at(-1)?.id ?? "")),
  });
}

const prompts = (ctx: ExtensionContext) =>
  ctx.sessionManager.getBranch().filter((entry) => entry.type === "message" && entry.message.role === "user");

const beforeLastPrompt = (ctx: ExtensionContext) => prompts(ctx).at(-1)?.parentId ?? "";
