// Just enough WASI for the Go runtime: a clock, random bytes and stderr; no files, network or environment.
// node:wasi crashes Node 22 when memory grows, and cannot start a reactor on Bun.

const OK = 0;
const BAD_DESCRIPTOR = 8;

export function wasiImports(
  module: WebAssembly.Module,
  memory: () => WebAssembly.Memory,
  stderr: (text: string) => void,
): WebAssembly.Imports {
  const view = () => new DataView(memory().buffer);
  const bytes = (address: number, length: number) => new Uint8Array(memory().buffer, address >>> 0, length);
  const zero = (...addresses: number[]) => {
    for (const address of addresses) view().setUint32(address >>> 0, 0, true);
    return OK;
  };
  const supplied: WebAssembly.ModuleImports = {
    args_sizes_get: zero,
    environ_sizes_get: zero,
    sched_yield: () => OK,
    poll_oneoff: (_subscriptions: number, _events: number, _count: number, fired: number) => zero(fired),
    clock_time_get(_clock: number, _precision: bigint, result: number) {
      view().setBigUint64(result >>> 0, process.hrtime.bigint(), true);
      return OK;
    },
    random_get(address: number, length: number) {
      crypto.getRandomValues(bytes(address, length));
      return OK;
    },
    fd_write(_descriptor: number, vectors: number, _count: number, written: number) {
      const length = view().getUint32((vectors >>> 0) + 4, true);
      stderr(new TextDecoder().decode(bytes(view().getUint32(vectors >>> 0, true), length)));
      view().setUint32(written >>> 0, length, true);
      return OK;
    },
    proc_exit(code: number) {
      throw new Error(`exit status ${code}`);
    },
  };
  const wanted = WebAssembly.Module.imports(module).map(({ name }) => [name, supplied[name] ?? (() => BAD_DESCRIPTOR)]);
  return { wasi_snapshot_preview1: Object.fromEntries(wanted) };
}
