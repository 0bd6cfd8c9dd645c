// The wasm module, and the calling convention that wasm/wire describes.
import { compiledModule } from "./compiled.ts";
import type * as P from "./protocol.ts";
import { VERSION } from "./protocol.ts";
import { wasiImports } from "./wasi.ts";

/** Each JSON call's request and result. */
interface Calls {
  threshold_tokens: [P.ThresholdRequest, number];
  check_config: [P.ConfigFile, P.Refusal | null];
}

/** Each streamed call's request and result. */
interface Readers {
  begin_record: [P.RecordOptions, P.RecordRecord];
  begin_files: [P.FileList, string | undefined];
  begin_recall: [P.RecallRequest, P.RecallAnswer];
}

/** A text that is dear to get is a function, which is called only if the text is wanted. `quotedKey` likewise replaces the key. */
export type Part = P.TranscriptPart & { text?: string | (() => string); quotedKey?: () => string };

/** Says whether the part was wanted. */
export type Offer = (part: Part) => boolean;

type Call = "step" | "hide" | keyof Calls | keyof Readers | "offer_part" | "open_part" | "write_part" | "finish";
type Exports = Record<Call, (size: number) => bigint> & {
  memory: WebAssembly.Memory;
  _initialize(): void;
  protocol_version(): number;
  buffer(size: number): number;
};

const FLAGS = ["failed", "nested", "json", "live", "partial", "queued", "distant"] as const;
const PIECE_BYTES = 65_536;
/** A text of this many characters fits in one piece with its part's lines. */
const SHORT_TEXT = 4096;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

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

let spare: Module | undefined;

/** Takes an instance whose machine has had no event. */
export function takeModule(): Module {
  const module = spare ?? new Module();
  spare = undefined;
  return module;
}

/** Makes calls that need no machine, where a trap harms none. Memory never shrinks, so an instance goes after `large` work. */
export function apart<T>(work: (module: Module) => T, large = false): T {
  const module = takeModule();
  const result = work(module);
  if (!large) spare = module;
  return result;
}

/** One instance. After a trap it still answers, but cannot be trusted. */
export class Module {
  readonly #exports: Exports;
  #stderr = "";

  constructor() {
    const compiled = compiledModule();
    const stderr = (text: string) => (this.#stderr += text);
    const imports = wasiImports(compiled, () => this.#exports.memory, stderr);
    this.#exports = new WebAssembly.Instance(compiled, imports).exports as unknown as Exports;
    this.#exports._initialize();
    const version = this.#exports.protocol_version();
    if (version !== VERSION) throw new Error(`the module speaks protocol ${version}, and the loader ${VERSION}`);
  }

  step({ event, now, window, whole, entries = [], ...others }: P.Input): P.Action[] {
    const json = JSON.stringify({ ...others, whole: whole || undefined, event: event.body });
    const head = `${event.type} ${now} ${window}${json === '{"event":{}}' ? "" : ` ${json}`}`;
    return this.send("step", [head, ...entries.map(lineOf)].join("\n")) as P.Action[];
  }

  call<K extends keyof Calls>(name: K, request: Calls[K][0]): Calls[K][1] {
    return this.send(name, JSON.stringify(request)) as Calls[K][1];
  }

  /** Streams the parts that the record or recall wants, with their text as raw bytes in bounded pieces. */
  read<K extends keyof Readers>(name: K, request: Readers[K][0], offerAll: (offer: Offer) => void): Readers[K][1] {
    this.send(name, JSON.stringify(request));
    // A call into Go is dear, so the room for all pieces is asked for once. It stays where it is, but
    // growing the memory empties a view of it.
    let room = this.#buffer(PIECE_BYTES);
    const address = room.byteOffset;
    const fill = (text: string) => {
      if (room.length === 0) room = new Uint8Array(this.#exports.memory.buffer, address, PIECE_BYTES);
      return encoder.encodeInto(text, room);
    };
    // Nested maps spare a long conversation's many parts from building a key each.
    type ByText<T> = Map<string | undefined, T>;
    const wants: ByText<ByText<ByText<P.TranscriptWant[]>>> = new Map();
    const wantOf = (part: Part) => {
      const byKey = within(within(wants, part.kind, Map), part.name, Map);
      const known = within(byKey, part.key, Array);
      const flags = (part.live ? 1 : 0) + (part.nested ? 2 : 0) + (part.failed ? 4 : 0) + (part.distant ? 8 : 0);
      const want = known[flags] ?? (this.#invoke("offer_part", fill(linesOf(part)).written) as P.TranscriptWant);
      if (!want.varies) known[flags] = want;
      return want;
    };
    offerAll((part) => {
      const want = wantOf(part);
      if (!want.part) return false;
      const lines = linesOf(part.quotedKey ? { ...part, key: part.quotedKey() } : part);
      let rest = (want.text && (typeof part.text === "function" ? part.text() : part.text)) || "";
      const short = rest.length <= SHORT_TEXT;
      this.#invoke("open_part", fill(short ? `${lines}\n${rest}` : lines).written);
      while (!short && rest) {
        const { read, written } = fill(rest);
        this.#invoke("write_part", written);
        rest = rest.slice(read);
      }
      return true;
    });
    return this.send("finish", "") as Readers[K][1];
  }

  #buffer(size: number): Uint8Array {
    // Asked for first: growing the memory detaches its old buffer.
    const address = this.#exports.buffer(size) >>> 0;
    return new Uint8Array(this.#exports.memory.buffer, address, size);
  }

  /** Makes a call whose request is spelled out already. */
  send(name: Call, text: string): unknown {
    return this.#invoke(name, encoder.encodeInto(text, this.#buffer(Buffer.byteLength(text))).written);
  }

  #invoke(name: Call, size: number): unknown {
    let packed: bigint;
    try {
      packed = BigInt.asUintN(64, this.#exports[name](size));
    } catch (trap) {
      // The Go runtime says why on stderr before it traps.
      throw new Error(`${name} crashed: ${this.#stderr.split("\n")[0] || trap}`, { cause: trap });
    }
    const length = Number(packed & 0xffff_ffffn);
    if (length === 0) return undefined;
    const bytes = new Uint8Array(this.#exports.memory.buffer, Number(packed >> 32n), length);
    const reply: { result?: unknown; error?: string } = JSON.parse(decoder.decode(bytes));
    if (reply.error) throw new Error(reply.error);
    return reply.result;
  }
}

const PLAIN_KINDS: P.EntryKind[] = ["user", "toolResult", "system", "message", "other"];

/** An entry as wasm/wire/entries.go reads it. */
function lineOf(entry: P.Entry): string {
  const { id, kind, tokens = 0, stop = "", billed } = entry;
  const isReply = kind === "assistant";
  if (!(isReply || PLAIN_KINDS.includes(kind)) || entry.images || /[^!-z]/.test(id + stop))
    return JSON.stringify(entry);
  if (!isReply) return `${id} ${kind} ${tokens}`;
  const reply = `${id} ${kind} ${tokens} ${stop} ${entry.calls ?? 0} ${entry.reported ?? 0} ${entry.cost ?? 0}`;
  if (!billed) return reply;
  return `${reply} ${billed.at} ${billed.input ?? 0} ${billed.output ?? 0} ${billed.cacheRead ?? 0} ${billed.cacheWrite ?? 0}`;
}

function within<K, V>(map: Map<K, V>, key: K, Empty: new () => unknown): V {
  const value = map.get(key);
  if (value) return value;
  const empty = new Empty() as V;
  map.set(key, empty);
  return empty;
}
