export default function (pi) {
  pi.on("input", ({ text }) => ({ action: text === "Swallow this." ? "handled" : "continue" }));
}
