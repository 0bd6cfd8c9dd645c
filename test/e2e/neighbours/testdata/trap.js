// Makes the module trap once, when it hears that Pi is compacting.
export default function () {
  const { Instance } = WebAssembly;
  let sprung = false;
  WebAssembly.Instance = new Proxy(Instance, {
    construct(_target, args) {
      const { exports } = new Instance(...args);
      if (!exports.step) return { exports };
      const step = (size) => {
        const address = exports.buffer(size);
        if (!sprung && Buffer.from(exports.memory.buffer, address, size).includes('"piCompacting"')) {
          sprung = true;
          new Uint8Array(exports.memory.buffer).fill(255);
        }
        return exports.step(size);
      };
      return { exports: { ...exports, step } };
    },
  });
}
