// Streams a project's conversation files to the policy, and shows how far it has come.
import { readdir, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { keyText } from "@earendil-works/pi-coding-agent";
import { CancellableLoader } from "@earendil-works/pi-tui";
import type { ConversationRead, Entry, ReadingEnded } from "../module/protocol.ts";
import type { Send } from "../module/send.ts";
import type { Counted } from "../pi/conversation-file.ts";
import { ConversationFile } from "../pi/conversation-file.ts";
import { field, messageOf, text } from "../pi/unchecked.ts";

const STATUS_KEY = "auto-compact-savings";
/** These keep each step short enough for the screen to stay alive, and the steps few. */
const [BATCH_ENTRIES, REPORT_BYTES] = [100, 4 << 20];

type Tell = (part: Partial<ConversationRead>, fileShare: number) => Promise<void>;

export class Reading {
  readonly #abort: AbortController;
  readonly #send: Send;
  readonly #counted: Counted = new Map();
  show: ((text: string) => void) | undefined;

  constructor(send: Send, abort: AbortController) {
    this.#send = send;
    this.#abort = abort;
  }

  /** The policy hears of the end whatever happens, or it would refuse every later reading. */
  async run(ctx: ExtensionContext): Promise<void> {
    const body: ReadingEnded = { folder: "" };
    try {
      body.folder = ctx.sessionManager.getSessionDir();
      const reading = this.#readFolder(body.folder, ctx.cwd);
      await this.#display(ctx, Promise.allSettled([reading]));
      await reading;
    } catch (error) {
      if (field(error, "code") !== "ENOENT") body.error = messageOf(error);
    }
    await this.#send({ type: "readingEnded", body: { ...body, cancelled: this.#abort.signal.aborted } });
  }

  async #display(ctx: ExtensionContext, reading: Promise<unknown>): Promise<void> {
    if (ctx.mode !== "tui") {
      const { ui } = ctx;
      this.show = (text) => ui.setStatus(STATUS_KEY, text);
      return void (await reading.then(() => ui.setStatus(STATUS_KEY, undefined)));
    }
    await ctx.ui.custom<void>((tui, theme, _keys, done) => {
      const colour = (name: "accent" | "muted") => (text: string) => theme.fg(name, text);
      const loader = new CancellableLoader(tui, colour("accent"), colour("muted"), "");
      loader.onAbort = () => this.#abort.abort();
      this.show = (text) => loader.setMessage(`${text} · ${keyText("tui.select.cancel")} cancel`);
      void reading.then(() => done());
      return loader;
    });
  }

  async #readFolder(folder: string, cwd: string): Promise<undefined> {
    const files: { name: string; size: number }[] = [];
    for (const name of folder ? (await readdir(folder)).sort() : []) {
      // Reading a pipe could hang.
      const found = name.endsWith(".jsonl") ? await stat(join(folder, name)).catch(() => undefined) : undefined;
      if (found?.isFile() && found.size > 0) files.push({ name, size: found.size });
    }
    // Pi gives each project a folder of its own, unless the user has named one for all.
    const project = /^--.*--$/.test(basename(folder)) ? undefined : resolve(cwd);
    const total = files.reduce((sum, { size }) => sum + size, 0);
    let done = 0;
    for (const [index, { name, size }] of files.entries()) {
      await this.#readFile(join(folder, name), size, project, async (part, fileShare) => {
        this.#abort.signal.throwIfAborted();
        const share = (done + size * Math.min(fileShare, 1)) / total;
        await this.#send({
          type: "conversationRead",
          body: { ...part, name, file: index + 1, files: files.length, share },
        });
        await nextTick();
      });
      done += size;
    }
  }

  /** Finding the branch counts as the first half of the work, and sending it as the second. */
  async #readFile(path: string, size: number, project: string | undefined, tell: Tell): Promise<void> {
    const file = new ConversationFile();
    const foreign = () => project && file.header && resolve(text(field(file.header, "cwd")) ?? "/") !== project;
    let reported = -Infinity;
    try {
      for await (const bytes of file.read(path, this.#abort.signal)) {
        if (foreign()) break;
        if (bytes - reported < REPORT_BYTES) continue;
        reported = bytes;
        await tell({}, bytes / size / 2);
      }
    } catch (error) {
      return tell({ last: true, error: messageOf(error) }, 1);
    }
    if (!file.header || foreign()) return tell({ last: true, noHeader: !file.header }, 1);

    const { inherited, own } = file.branch(this.#counted);
    let sent = 0;
    const sendAll = async (all: Entry[]) => {
      for (let at = 0; at < all.length; at += BATCH_ENTRIES) {
        const entries = all.slice(at, at + BATCH_ENTRIES);
        sent += entries.length;
        await tell({ entries, inherited: all === inherited }, (1 + sent / (inherited.length + own.length)) / 2);
      }
    };
    await sendAll(inherited);
    await sendAll(own);
    await tell({ last: true, damagedLines: file.damagedLines }, 1);
  }
}
