// Holds Pi's model object as a subagent would, and makes any write to it throw.
export default function (pi) {
  pi.on("session_start", (_event, ctx) => {
    const model = Object.freeze(ctx.model);
    pi.on("session_before_compact", () => void ctx.ui.notify(`shared window: ${model.contextWindow}`));
  });
}
