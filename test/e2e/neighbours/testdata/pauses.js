// After /pause EVENT, holds Pi at that event the next time that the window is smaller, until a client answers.
export default function (pi) {
  let at;
  pi.registerCommand("pause", {
    handler: async (name) => {
      at = name;
    },
  });
  for (const name of ["input", "turn_end", "session_before_compact"]) {
    pi.on(name, async (_event, ctx) => {
      if (name !== at || (name === "turn_end" && ctx.model.contextWindow === 128000)) return;
      at = undefined;
      await ctx.ui.confirm("paused", `${ctx.model.contextWindow}`);
    });
  }
}
