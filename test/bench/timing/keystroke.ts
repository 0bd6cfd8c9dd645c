import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

const KEYSTROKES = 200;

/** Answers /measure LABEL with the processor time of a keystroke and its redraw, and the memory in use. */
export default function keystroke(pi: ExtensionAPI): void {
  pi.registerCommand("measure", {
    handler: async (label, ctx) =>
      ctx.ui.setWidget("measure", (tui) => {
        setImmediate(() => {
          const start = process.threadCpuUsage();
          for (let i = 0; i < KEYSTROKES; i++) {
            process.stdin.emit("data", i % 2 ? "\x7f" : "x");
            tui.renderNow();
          }
          const { user, system } = process.threadCpuUsage(start);
          const nanoseconds = Math.round((1000 * (user + system)) / KEYSTROKES);
          globalThis.gc?.();
          ctx.ui.notify(`measured ${label} ${nanoseconds} ${process.memoryUsage().heapUsed} .`);
        });
        return { render: () => [], invalidate() {} };
      }),
  });
}
