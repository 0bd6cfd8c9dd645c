// Notices, a question, and a pager for long texts.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { getMarkdownTheme } from "@earendil-works/pi-coding-agent";
import type { KeyId } from "@earendil-works/pi-tui";
import { Container, Markdown, matchesKey, Text, truncateToWidth } from "@earendil-works/pi-tui";
import type { AskConsent, Level, Preview } from "../module/protocol.ts";
import type { Send } from "../module/send.ts";
import { plain } from "../pi/unchecked.ts";

/** Rows left for the title, the key hints and Pi's footer. */
const CHROME_ROWS = 8;

export function notify(ctx: ExtensionContext, level: Level, text: string): void {
  if (ctx.hasUI) ctx.ui.notify(text, level);
  else process.stderr.write(`${text}\n`);
}

export async function askConsent(ctx: ExtensionContext, ask: AskConsent, closer: AbortController, send: Send) {
  // Pi's dialog would swallow what the user is typing, and take each j for a move. Closed, it leaves the key to the editor.
  const isTyping = (data: string) => data.startsWith("\x1b[200~") || !(data.startsWith("\x1b") || data === "\r");
  const unlisten = ctx.ui.onTerminalInput((data) => void (isTyping(data) && closer.abort()));
  const choice = await ctx.ui.select(ask.question, [ask.later, ask.yes, ask.no], { signal: closer.signal });
  unlisten();
  if (choice === ask.yes || choice === ask.no)
    await send({ type: "consentGiven", body: { provider: ask.provider, yes: choice === ask.yes } });
}

export async function page(ctx: ExtensionContext, { title, raw }: Preview, summary: string, record: string) {
  if (ctx.mode !== "tui") return notify(ctx, "info", `${title}\n\n${plain(summary + record)}`);

  await ctx.ui.custom<void>((tui, theme, _keys, done) => {
    const body = new Container();
    if (!raw) body.addChild(new Markdown(plain(summary), 1, 0, getMarkdownTheme()));
    body.addChild(new Text(plain(raw ? summary + record : record), 1, 0));
    const height = () => Math.max(3, tui.terminal.rows - CHROME_ROWS);
    let top = 0;
    return {
      invalidate: () => body.invalidate(),
      render(width) {
        const lines = body.render(width);
        top = Math.max(0, Math.min(top, lines.length - height()));
        const shown = lines.slice(top, top + height());
        const hint = `${top + 1}-${top + shown.length} of ${lines.length} · ↑↓ space b scroll · q close`;
        const bar = (label: string) =>
          theme.fg("accent", truncateToWidth(`── ${label} ${"─".repeat(width)}`, width, ""));
        return [bar(title), ...shown, bar(hint)];
      },
      handleInput(data) {
        const pressed = (...keys: KeyId[]) => keys.some((key) => matchesKey(data, key));
        if (pressed("q", "escape", "enter", "ctrl+c")) return done();
        if (pressed("down", "j")) top++;
        if (pressed("up", "k")) top--;
        if (pressed("space", "pageDown")) top += height();
        if (pressed("b", "pageUp")) top -= height();
        if (pressed("home", "g")) top = 0;
        if (pressed("end", "shift+g")) top = Number.MAX_SAFE_INTEGER;
        tui.requestRender();
      },
    };
  });
}
