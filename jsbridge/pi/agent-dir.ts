// Pi's agent directory. An SDK host may give its own, and Pi tells an extension only the default.
import { basename, dirname, sep } from "node:path";
import type { ExtensionAPI, ExtensionContext, SourceInfo } from "@earendil-works/pi-coding-agent";
import { getAgentDir } from "@earendil-works/pi-coding-agent";

export function agentDirOf(pi: ExtensionAPI, ctx: ExtensionContext): string {
  // Pi's own program always uses the default, even for a conversation that `--session` opens from elsewhere.
  if (process.title === "pi" || process.title === "pi-rpc") return getAgentDir();
  const loadedFrom = pi.getCommands().flatMap(({ sourceInfo }) => holderOf(sourceInfo) ?? []);
  return loadedFrom[0] ?? aboveSessions(ctx.sessionManager.getSessionDir()) ?? getAgentDir();
}

/** The agent directory, if Pi found this resource there or installed it there. */
function holderOf({ scope, source, baseDir }: SourceInfo): string | undefined {
  if (scope !== "user" || !baseDir) return undefined;
  // Skills are also found in ~/.agents.
  if (source === "auto") return basename(baseDir) === ".agents" ? undefined : baseDir;
  const store = source.startsWith("npm:") ? `${sep}npm${sep}node_modules${sep}` : `${sep}git${sep}`;
  const installed = /^(npm|git|https?|ssh):/.test(source) ? baseDir.lastIndexOf(store) : -1;
  return installed > 0 ? baseDir.slice(0, installed) : undefined;
}

/** Unless the host says otherwise, conversations are kept in AGENT_DIR/sessions/--CWD--. */
function aboveSessions(dir: string): string | undefined {
  return /^--.*--$/.test(basename(dir)) && basename(dirname(dir)) === "sessions" ? dirname(dirname(dir)) : undefined;
}
