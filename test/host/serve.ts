// Answers the calls of javascript.go through the loader's Module, one JSON line for each.
import { createInterface } from "node:readline";
import type { Part } from "../../jsbridge/module/module.ts";
import { Module } from "../../jsbridge/module/module.ts";

// The loader keeps its instance private, and the benchmarks want its memory's size.
let memory: WebAssembly.Memory | undefined;
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args: ConstructorParameters<typeof WebAssembly.Instance>) {
    super(...args);
    memory = this.exports.memory as WebAssembly.Memory;
  }
};

type Call = Parameters<Module["call"]>;
type Read = Parameters<Module["read"]>;

let module: Module;
let reading: { name: Read[0]; request: Read[1]; parts: (Part & { pieces: Buffer[] })[] };

/** Returns the work that a call leaves for the loader, if any. */
function prepare(name: string, request: Buffer): (() => unknown) | undefined {
  switch (name) {
    case "instantiate":
      return () => {
        module = new Module();
      };
    case "begin_record":
    case "begin_recall":
      reading = { name, request: JSON.parse(request.toString()), parts: [] };
      return;
    case "open_part": {
      const [entry = "", kind, partName, key, call, at, flags = ""] = request.toString().split("\n");
      const set = Object.fromEntries(flags.split(" ").map((flag) => [flag, true]));
      const part = { entry, kind: kind as Part["kind"], name: partName, key, call, at: Number(at), ...set };
      return void reading.parts.push({ ...part, pieces: [] });
    }
    case "write_part":
      return void reading.parts.at(-1)?.pieces.push(request);
    case "finish": {
      const parts = reading.parts.map((part) => ({ ...part, text: Buffer.concat(part.pieces).toString() }));
      return () =>
        module.read(reading.name, reading.request, (offer) => {
          for (const part of parts) offer(part);
        });
    }
    case "step":
      return () => module.send(name, request.toString());
    default: {
      const parsed = JSON.parse(request.toString());
      return () => module.call(name as Call[0], parsed);
    }
  }
}

function run(work: (() => unknown) | undefined) {
  try {
    const start = process.hrtime.bigint();
    const result = work?.();
    const nanoseconds = Number(process.hrtime.bigint() - start);
    return { reply: result === undefined ? "" : JSON.stringify({ result }), nanoseconds };
  } catch (thrown) {
    const { message, cause } = thrown as Error;
    return cause ? { trap: message } : { reply: JSON.stringify({ error: message }) };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const { name, request = "" } = JSON.parse(line);
  const outcome = run(prepare(name, Buffer.from(request, "base64")));
  process.stdout.write(`${JSON.stringify({ ...outcome, memoryBytes: memory?.buffer.byteLength })}\n`);
}
