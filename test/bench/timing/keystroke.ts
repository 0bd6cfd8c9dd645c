import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

const KEYSTROKES = 100;

/** Answers /measure LABEL with the processor time of some keystrokes and their redraws, and the heap in MB. */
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
          const nanoseconds = 1000 * (user + system);
          globalThis.gc?.();
          ctx.ui.notify(`measured ${label} ${nanoseconds} ${process.memoryUsage().heapUsed / 1e6} .`);
        });
        return { render: () => [], invalidate() {} };
      }),
  });
}
