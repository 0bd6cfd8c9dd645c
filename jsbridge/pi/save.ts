// Writes the bytes that the policy gives, all or nothing.
import * as fs from "node:fs";
import { dirname, resolve } from "node:path";

export function saveFile(path: string, base64: string): void {
  const target = behindLinks(path);
  const old = fs.statSync(target, { throwIfNoEntry: false });
  // Renaming would replace even a file that is read-only.
  if (old) fs.accessSync(target, fs.constants.W_OK);
  fs.mkdirSync(dirname(target), { recursive: true });
  const temporary = `${target}.${process.pid}-${Date.now()}.tmp`;
  try {
    fs.writeFileSync(temporary, base64, { encoding: "base64", flag: "wx", flush: true, mode: old?.mode });
    if (old) fs.chmodSync(temporary, old.mode);
    // A file stays its owner's when Pi runs under sudo.
    if (old && process.getuid?.() === 0) fs.chownSync(temporary, old.uid, old.gid);
    fs.renameSync(temporary, target);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/** Unlike `realpath`, this also follows a link to a file that does not exist yet. */
function behindLinks(path: string): string {
  // This throws on a loop of links.
  if (fs.statSync(path, { throwIfNoEntry: false })) return fs.realpathSync(path);
  if (!fs.lstatSync(path, { throwIfNoEntry: false })) return path;
  return behindLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}
