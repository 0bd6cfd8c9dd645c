// Reports each event that an extension hears of a compaction.
export default function (pi) {
  let ui;
  pi.on("session_start", (_event, ctx) => {
    ui = ctx.ui;
  });
  for (const name of ["session_before_compact", "session_compact", "session_compact_failed", "model_select"]) {
    pi.on(name, () => void ui.notify(`heard: ${name}`));
  }
  pi.events.on("auto-compact:committed", () => ui.notify("committed: one"));
}
