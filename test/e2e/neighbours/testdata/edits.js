// Removes the first prompt from the context, at the end of the turn that follows /forget.
export default function (pi) {
  let asked = false;
  pi.registerCommand("forget", {
    handler: async () => {
      asked = true;
    },
  });
  pi.on("turn_end", ({ entries }, ctx) => {
    if (!asked) return;
    asked = false;
    const { id } = ctx.sessionManager.getBranch().find((entry) => entry.message?.role === "user");
    return { entries: [...entries, { type: "context_edit", targetId: id, replacement: null }] };
  });
}
