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

/** Fewer rows than this cost a keystroke too little to be worth a redraw. */
const WORTH_JOINING = 250;

/** Pi does this to each row that it draws: it takes a prompt's marks off the start, and resets the colours at the end. */
const [PROMPT_MARKS, ROW_END] = [/^(?:\p{Cc}\]133;[ABC]\p{Cc}\\?)+/u, "\x1b[0m\x1b]8;;\x07"];
const IMAGE = /\p{Cc}(?:_G|\]1337;)/u;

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
  const frame = new Frame(tui);
  const rowsOf = (child: Component) => child.render(tui.terminal.columns).length;
  let shownByPi = 0;

  const dropOldest = () => {
    if (scrolledUp(tui) || tui.hasOverlay()) return;
    let room = shownByPi + (tui.mode === "fullscreen" ? kept.fullscreenRows : kept.rows);
    const last = chat.children.findLastIndex((child) => {
      if (child instanceof Block) room -= child.height();
      return room < 0;
    });
    if (last >= 0) chat.children.splice(0, last + 1, frame, note);
  };

  // Outside fullscreen, Pi goes over every row at each keystroke, and ends if one that it rewrites is too wide.
  // It never rewrites a row above the screen, but draws all anew. So a block with a screenful below it can pass for one row.
  const joinRows = () => {
    if (tui.mode === "fullscreen" || tui.hasOverlay()) return;
    const blocks = [...chat.children.values()].filter((child) => child instanceof Block);
    for (let below = 0; below < tui.terminal.rows && blocks.length > 0; ) below += blocks.pop()?.height() ?? 0;
    const joinable = blocks.filter((block) => block.canJoin());
    if (joinable.reduce((rows, block) => rows + block.height(), 0) < WORTH_JOINING) return;
    for (const block of joinable) block.join();
  };

  const restore = (before: Component[]) => {
    const [last, redrawn] = [drawn, chat.children];
    drawn = newestCompaction();
    const box = redrawn.findLastIndex((child) => child instanceof CompactionSummaryMessageComponent);
    if (drawn === last || box < 1) return; // Pi cleared it for another reason, such as /tree.

    const children = new Children().concat(before[0] === frame ? [] : frame, before, redrawn.slice(box - 1));
    chat.children = children;
    shownByPi = redrawn.reduce((rows, child) => rows + rowsOf(child), 0);
    dropOldest();
    // What may be in view stays out of the blocks.
    let at = children.findLastIndex((child) => child instanceof Block || child === frame || child === note) + 1;
    let inView = 0;
    const end = children.findLastIndex((child, i) => {
      inView += rowsOf(child);
      return i <= at || inView > tui.terminal.rows;
    });
    const earlier = [...children.splice(at, end - at)];
    while (earlier.length > 0) children.splice(at++, 0, new Block(frame, earlier.splice(0, BLOCK_SIZE)));
  };

  // Outside fullscreen, both redraw the scrollback. So they wait for Enter, when nobody reads there.
  const tidy = () => void [dropOldest, joinRows].map(quietly);
  const stopListening = ctx.ui.onTerminalInput((data) => (matchesKey(data, "enter") ? tidy() : undefined));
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

/** Stands first in the chat, and asks the TUI once for all blocks how it is being drawn. */
class Frame implements Component {
  readonly #tui: TUI;
  /** Changes whenever the blocks must be drawn anew. */
  shape: unknown;

  constructor(tui: TUI) {
    this.#tui = tui;
  }

  render(width: number): string[] {
    this.shape = scrolledUp(this.#tui) ? {} : `${this.#tui.mode} ${width} ${this.#tui.terminal.rows}`;
    return [];
  }

  invalidate(): void {}
}

/** Pi renders every component at each keystroke. A block of earlier ones repeats its rows while nobody looks at them. */
class Block extends Container {
  readonly #frame: Frame;
  #shape: unknown;
  #rows: readonly string[] = [];
  #joined: string[] | undefined;

  constructor(frame: Frame, children: Component[]) {
    super();
    this.#frame = frame;
    this.children = children;
  }

  override render(width: number): readonly string[] {
    const { shape } = this.#frame;
    if (shape !== this.#shape) [this.#shape, this.#rows, this.#joined] = [shape, super.render(width), undefined];
    return this.#joined ?? this.#rows;
  }

  /** As it was last drawn. */
  height = (): number => this.#rows.length;

  canJoin = (): boolean => !this.#joined && this.height() > 0 && !this.#rows.some((row) => IMAGE.test(row));

  join(): void {
    this.#joined = [this.#rows.map((row) => row.replace(PROMPT_MARKS, "")).join(`${ROW_END}\r\n`)];
  }

  /** Hands out the components, which may then change. */
  open(): Component[] {
    this.#shape = undefined;
    return this.children;
  }
}

/** Pi draws the chat's children by index. It iterates to change them, as for Ctrl+O or a theme, and then finds no blocks. */
class Children extends Array<Component> {
  override *[Symbol.iterator](): ArrayIterator<Component> {
    for (const child of this.values()) yield* child instanceof Block ? child.open() : [child];
  }
}
