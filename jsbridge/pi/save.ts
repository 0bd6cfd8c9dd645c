// Writes the bytes that the policy gives, all or nothing, and never over another Pi's change.
import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import type { SaveConfig } from "../module/protocol.ts";
import { field } from "./unchecked.ts";

/** A lock of this age was left by a Pi that has died. */
const STALE_MS = 5000;

/** Returns false if the file has changed since it was read. */
export function saveFile({ path, data, was = "" }: SaveConfig): boolean {
  const target = behindLinks(path);
  const old = fs.statSync(target, { throwIfNoEntry: false });
  // Renaming would replace even a file that is read-only.
  if (old) fs.accessSync(target, fs.constants.W_OK);
  fs.mkdirSync(dirname(target), { recursive: true });
  // As in git, the lock is the new file, so renaming it both saves and unlocks.
  const lock = `${target}.lock`;
  take(lock, old?.mode);
  let saved = false;
  try {
    if ((fs.existsSync(target) ? fs.readFileSync(target, "base64") : "") !== was) return false;
    fs.writeFileSync(lock, data, { encoding: "base64", flush: true });
    if (old) fs.chmodSync(lock, old.mode);
    // A file stays its owner's when Pi runs under sudo.
    if (old && process.getuid?.() === 0) fs.chownSync(lock, old.uid, old.gid);
    fs.renameSync(lock, target);
    saved = true;
  } finally {
    if (!saved) fs.rmSync(lock, { force: true });
  }
  return true;
}

function take(lock: string, mode: number | undefined): void {
  for (;;) {
    try {
      fs.writeFileSync(lock, "", { flag: "wx", mode });
      return;
    } catch (error) {
      if (field(error, "code") !== "EEXIST") throw error;
    }
    const held = fs.lstatSync(lock, { throwIfNoEntry: false });
    if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_MS) fs.rmSync(lock, { force: true });
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  }
}

/** Unlike `realpath`, this also follows a link to a file that does not exist yet. */
function behindLinks(path: string): string {
  // This throws on a loop of links.
  if (fs.statSync(path, { throwIfNoEntry: false })) return fs.realpathSync(path);
  if (!fs.lstatSync(path, { throwIfNoEntry: false })) return path;
  return behindLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}
