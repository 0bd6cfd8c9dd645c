// Leaves the transcript as it was at a compaction. Pi's own components stay, so diffs, Ctrl+O and search work as before.
// Pi does not document what this relies on: that the TUI's first child holds the header, the resources and the chat,
// and that a compaction clears the chat and refills it at once, with its summary's box after the messages that it kept.
import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import { CompactionSummaryMessageComponent } from "@earendil-works/pi-coding-agent";
import type { Component, TUI } from "@earendil-works/pi-tui";
import { Container, matchesKey, Text } from "@earendil-works/pi-tui";
import type { KeepTranscript } from "../module/protocol.ts";
import { field, quietly } from "../pi/unchecked.ts";

/** After a resize, Pi finds the reader's place by the component that it is in, so a block is short. */
const BLOCK_SIZE = 16;

export function keepTranscript(ctx: ExtensionContext, kept: KeepTranscript): void {
  // A widget is handed the TUI, and is disposed of at /reload and with the conversation.
  const widget = (tui: TUI, theme: Theme) => {
    const note = new Text(kept.note, 1, 1, (line) => theme.fg("dim", line));
    return { render: () => [], invalidate() {}, dispose: quietly(() => watchChat(ctx, tui, kept, note)) };
  };
  ctx.ui.setWidget("auto-compact-transcript", kept.rows > 0 ? widget : undefined, { placement: "belowEditor" });
}

/** Returns the function that stops it. */
function watchChat(ctx: ExtensionContext, tui: TUI, kept: KeepTranscript, note: Component): (() => void) | undefined {
  const page = tui.children[0];
  const chat = page instanceof Container && page.children.length === 3 && page.children[2];
  if (!(chat instanceof Container) || Object.hasOwn(chat, "clear")) return undefined;

  const newestCompaction = () => ctx.sessionManager.getEntries().findLast(({ type }) => type === "compaction")?.id;
  let drawn = newestCompaction();

  const dropOldest = () => {
    if (scrolledUp(tui) || tui.hasOverlay()) return;
    let room = tui.mode === "fullscreen" ? kept.fullscreenRows : kept.rows;
    const last = chat.children.findLastIndex((child) => {
      if (child instanceof Block) room -= child.render(tui.terminal.columns).length;
      return room < 0;
    });
    if (last >= 0) chat.children.splice(0, last + 1, note);
  };

  const restore = (before: Component[]) => {
    const [last, redrawn] = [drawn, chat.children];
    drawn = newestCompaction();
    const box = redrawn.findLastIndex((child) => child instanceof CompactionSummaryMessageComponent);
    if (drawn === last || box < 1) return; // Pi cleared it for another reason, such as /tree.
    const children = new Children().concat(before, redrawn.slice(box - 1));
    chat.children = children;
    dropOldest();
    // What plain Pi would show, and what may be in view, stays out of the blocks.
    let at = children.findLastIndex((child) => child instanceof Block) + 1;
    const earlier = [...children.splice(at, children.length - at - Math.max(redrawn.length, tui.terminal.rows))];
    while (earlier.length > 0) children.splice(at++, 0, new Block(tui, earlier.splice(0, BLOCK_SIZE)));
  };

  // Outside fullscreen, dropping rows redraws the scrollback. So new blocks stay until Enter, when nobody reads there.
  const stopListening = ctx.ui.onTerminalInput((data) => void (matchesKey(data, "enter") && quietly(dropOldest)));
  chat.clear = () => {
    const before = chat.children;
    Container.prototype.clear.call(chat);
    queueMicrotask(() => quietly(() => restore(before)));
  };
  return () => {
    Reflect.deleteProperty(chat, "clear");
    stopListening();
  };
}

const scrolledUp = (tui: TUI) => field(tui, "isFollowingOutput") === false;

/** Pi renders every component at each keystroke. A block of earlier ones repeats its rows while nobody looks at them. */
class Block extends Container {
  readonly #tui: TUI;
  #width: number | undefined;
  #rows: readonly string[] = [];

  constructor(tui: TUI, children: Component[]) {
    super();
    this.#tui = tui;
    this.children = children;
  }

  override render(width: number): readonly string[] {
    if (width !== this.#width || scrolledUp(this.#tui)) [this.#width, this.#rows] = [width, super.render(width)];
    return this.#rows;
  }

  /** Hands out the components, which may then change. */
  open(): Component[] {
    this.#width = undefined;
    return this.children;
  }
}

/** Pi draws the chat's children by index. It iterates to change them, as for Ctrl+O or a theme, and then finds no blocks. */
class Children extends Array<Component> {
  override *[Symbol.iterator](): ArrayIterator<Component> {
    for (const child of this.values()) yield* child instanceof Block ? child.open() : [child];
  }
}
