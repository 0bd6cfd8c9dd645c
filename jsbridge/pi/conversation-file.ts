// Reads a conversation file into outlines. Pi's own readers hold the whole file, and repair or migrate it in place.
import { createReadStream } from "node:fs";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Entry } from "../module/protocol.ts";
import { outline } from "./outline.ts";
import { field, text } from "./unchecked.ts";

interface Node {
  entry: Entry;
  parent: Node | undefined;
  /** A fork's copy of an entry has the same id and time. */
  identity: string;
  copied: boolean;
}

/** The requests in the files that have been read, and whether each was a fork's copy there. */
export type Counted = Map<string, boolean>;

export class ConversationFile {
  header: unknown;
  damagedLines = 0;
  readonly #nodes = new Map<string, Node>();
  #leaf: Node | undefined;
  #count = 0;

  /** Yields the bytes read so far. It stops early if the first entry is no header. */
  async *read(path: string, signal: AbortSignal): AsyncGenerator<number> {
    const stream = createReadStream(path, { encoding: "utf8", highWaterMark: 1 << 18, signal });
    let rest = "";
    for await (const piece of stream as AsyncIterable<string>) {
      const lines = piece.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      for (const line of lines) this.#add(line);
      if (this.#count > 0 && !this.header) return;
      yield stream.bytesRead;
    }
    this.#add(rest);
  }

  /** The branch that ends at the last entry: what it shares with the files before, through a fork, and the rest. */
  branch(counted: Counted): { inherited: Entry[]; own: Entry[] } {
    const [inherited, own]: [Entry[], Entry[]] = [[], []];
    for (let node = this.#leaf; node; node = node.parent) {
      const { entry, identity, copied } = node;
      const shared = copied ? counted.has(identity) : counted.get(identity);
      (shared || inherited.length > 0 ? inherited : own).push(entry);
      if (entry.billed && !shared) counted.set(identity, copied);
    }
    return { inherited: inherited.reverse(), own: own.reverse() };
  }

  #add(line: string): void {
    if (!line.trim()) return;
    try {
      const parsed: unknown = JSON.parse(line.trimStart());
      if (!text(field(parsed, "type"))) throw new Error("no type");
      if (field(parsed, "type") !== "session") this.#link(parsed as SessionEntry);
      else if (this.#count === 0) this.header = parsed;
      this.#count++;
    } catch {
      this.damagedLines++;
    }
  }

  /** The first format has no ids, and names entries by their index. After a damaged line, the parent is the entry before. */
  #link(parsed: SessionEntry): void {
    const id = text(parsed.id) ?? `#${this.#count}`;
    const firstKeptEntryId = field(parsed, "firstKeptEntryId") ?? `#${field(parsed, "firstKeptEntryIndex")}`;
    const entry = outline({ ...parsed, id, firstKeptEntryId } as SessionEntry, { getEntry: () => undefined });
    const parent = parsed.parentId === null ? undefined : (this.#nodes.get(parsed.parentId) ?? this.#leaf);
    const forkedAt = field(this.header, "parentSession") ? text(field(this.header, "timestamp")) : undefined;
    const at = Date.parse(text(parsed.timestamp) ?? "");
    this.#leaf = { entry, parent, identity: `${id} ${at}`, copied: at < Date.parse(forkedAt ?? "") };
    this.#nodes.set(id, this.#leaf);
  }
}
