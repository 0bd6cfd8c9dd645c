// The compiled wasm, which all conversations in a process share.
import { readFileSync } from "node:fs";

let compiled: WebAssembly.Module | undefined;

const bytes = () => readFileSync(new URL("../../wasm/compact-ahead.wasm", import.meta.url));

export const compiledModule = (): WebAssembly.Module => (compiled ??= new WebAssembly.Module(bytes()));

/** Compiles on another thread, while the rest of the loader is read. A failure shows when the module is needed. */
export async function compileAhead(): Promise<void> {
  try {
    compiled ??= await WebAssembly.compile(bytes());
  } catch {}
}
