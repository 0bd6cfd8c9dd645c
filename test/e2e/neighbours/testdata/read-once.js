// Blocks a second read of a file until it hears of a compaction.
export default function (pi) {
  const read = new Set();
  pi.on("session_compact", () => read.clear());
  pi.on("tool_call", ({ input }) => {
    if (read.has(input.path)) return { block: true, reason: "You have read that already." };
    read.add(input.path);
  });
}
