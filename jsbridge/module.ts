// The wasm module, and the calling convention that wasm/wire describes.
import { readFileSync } from "node:fs";
import type * as P from "./protocol.ts";
import { VERSION } from "./protocol.ts";
import { wasiImports } from "./wasi.ts";

/** Each JSON call's request and result. */
interface Calls {
  step: [P.Input, P.Action[]];
  threshold_tokens: [P.ThresholdRequest, number];
}

/** Each streamed call's request and result. */
interface Readers {
  begin_record: [P.RecordOptions, P.RecordRecord];
  begin_recall: [P.RecallRequest, P.RecallAnswer];
}

export type Part = P.TranscriptPart & { text?: string };

type Call = keyof Calls | keyof Readers | "offer_part" | "open_part" | "write_part" | "finish";
type Exports = Record<Call, (size: number) => bigint> & {
  memory: WebAssembly.Memory;
  _initialize(): void;
  protocol_version(): number;
  buffer(size: number): number;
};

const FLAGS = ["failed", "nested", "json", "live"] as const;
const PIECE_BYTES = 65_536;
const encoder = new TextEncoder();
const decoder = new TextDecoder();
let compiled: WebAssembly.Module | undefined;

/** A part as wasm/wire/part.go reads it. */
function linesOf(part: Part): string {
  const { entry, kind, name, key, call, at } = part;
  const flags = FLAGS.filter((flag) => part[flag]).join(" ");
  return `${line(entry)}\n${kind}\n${line(name)}\n${line(key)}\n${line(call)}\n${at ?? 0}\n${flags}`;
}

/** The limit keeps a part's lines within one piece. */
function line(field: string | undefined): string {
  return field ? String(field).slice(0, 4096).replaceAll("\n", " ") : "";
}

/** One instance. After a trap it still answers, but cannot be trusted. */
export class Module {
  readonly #exports: Exports;
  #stderr = "";

  constructor() {
    compiled ??= new WebAssembly.Module(readFileSync(new URL("../wasm/compact-ahead.wasm", import.meta.url)));
    const imports = wasiImports(
      compiled,
      () => this.#exports.memory,
      (text) => {
        this.#stderr += text;
      },
    );
    this.#exports = new WebAssembly.Instance(compiled, imports).exports as unknown as Exports;
    this.#exports._initialize();
    const version = this.#exports.protocol_version();
    if (version !== VERSION) throw new Error(`the module speaks protocol ${version}, and the loader ${VERSION}`);
  }

  call<K extends keyof Calls>(name: K, request: Calls[K][0]): Calls[K][1] {
    return this.#send(name, JSON.stringify(request)) as Calls[K][1];
  }

  /** Streams the parts that the record or recall wants, with their text as raw bytes in bounded pieces. */
  read<K extends keyof Readers>(name: K, request: Readers[K][0], parts: Iterable<Part>): Readers[K][1] {
    this.#send(name, JSON.stringify(request));
    // A call into Go is dear, so the room for all pieces is asked for once. It stays where it is, but
    // growing the memory empties a view of it.
    let room = this.#buffer(PIECE_BYTES);
    const address = room.byteOffset;
    const fill = (text: string) => {
      if (room.length === 0) room = new Uint8Array(this.#exports.memory.buffer, address, PIECE_BYTES);
      return encoder.encodeInto(text, room);
    };
    const wants = new Map<string, P.TranscriptWant>();
    for (const part of parts) {
      const sort = `${part.kind}\n${part.name}\n${part.key}\n${part.live}`;
      let want = wants.get(sort);
      if (!want) {
        want = this.#invoke("offer_part", fill(linesOf(part)).written) as P.TranscriptWant;
        if (!want.varies) wants.set(sort, want);
      }
      if (!want.part) continue;
      this.#invoke("open_part", fill(linesOf(part)).written);
      for (let rest = want.text ? part.text : ""; rest; ) {
        const { read, written } = fill(rest);
        this.#invoke("write_part", written);
        rest = rest.slice(read);
      }
    }
    return this.#send("finish", "") as Readers[K][1];
  }

  #buffer(size: number): Uint8Array {
    // Asked for first: growing the memory detaches its old buffer.
    const address = this.#exports.buffer(size) >>> 0;
    return new Uint8Array(this.#exports.memory.buffer, address, size);
  }

  #send(name: Call, text: string): unknown {
    return this.#invoke(name, encoder.encodeInto(text, this.#buffer(Buffer.byteLength(text))).written);
  }

  #invoke(name: Call, size: number): unknown {
    let packed: bigint;
    try {
      packed = BigInt.asUintN(64, this.#exports[name](size));
    } catch (trap) {
      // The Go runtime says why on stderr before it traps.
      throw new Error(`${name} trapped: ${this.#stderr.split("\n")[0] || trap}`, { cause: trap });
    }
    const length = Number(packed & 0xffff_ffffn);
    if (length === 0) return undefined;
    const bytes = new Uint8Array(this.#exports.memory.buffer, Number(packed >> 32n), length);
    const reply: { result?: unknown; error?: string } = JSON.parse(decoder.decode(bytes));
    if (reply.error) throw new Error(reply.error);
    return reply.result;
  }
}
