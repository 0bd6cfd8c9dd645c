// What the user has configured, gathered for the policy to interpret.
import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { CONFIG_DIR_NAME } from "@earendil-works/pi-coding-agent";
import { apart } from "../module/module.ts";
import type { ConfigFile, ConfigRead, Configured, ModelFound, ModelRef, SaveConfig } from "../module/protocol.ts";
import { MAX_CONFIG_BYTES } from "../module/protocol.ts";
import { agentDirOf } from "./agent-dir.ts";
import { cacheOf, onSubscription, pricesOf } from "./prices.ts";
import { neverResends } from "./resend.ts";
import { saveFile } from "./save.ts";
import { field, messageOf, text, whole } from "./unchecked.ts";
import { canBill, hasDrafts, idleBeforeRun, settingsOf, warmingOf } from "./versions.ts";

const [OWN_FILE, CONSENT_FILE] = ["compact-ahead.json", "compact-ahead-consent.json"];

/** What each address has last said in an answer's headers: its name and, on Radius, whether the user's plan has paid. */
const answers = new Map<string | undefined, { server: string; plan: boolean }>();

/** Takes note of the headers of an answer to the active model, and says whether they are news. */
export function heardFrom({ model }: ExtensionContext, headers: Record<string, string>): boolean {
  const said = { server: headers.server ?? "", plan: headers["x-radius-credit-pool"] === "plan" };
  if (model?.api === "pi-virtual" || isDeepStrictEqual(answers.get(model?.baseUrl), said)) return false;
  answers.set(model?.baseUrl, said);
  return true;
}

export function readSetup(pi: ExtensionAPI, ctx: ExtensionContext): Configured {
  const settings = settingsOf(pi, ctx);
  const { enabled, reserveTokens, keepRecentTokens } = settings.getCompactionSettings(ctx.model);
  const keepIsDefault = [settings.getGlobalSettings(), settings.getProjectSettings()].every(({ compaction }) => {
    const override = compaction?.modelOverrides?.[`${ctx.model?.provider}/${ctx.model?.id}`];
    return (override?.keepRecentTokens ?? compaction?.keepRecentTokens) === undefined;
  });
  const agentDir = agentDirOf(pi, ctx);
  const cache = cacheOf(ctx.model, agentDir);
  const limits = ctx.model?.inputLimits;
  const places: Parameters<typeof readConfig>[] = [
    [join(homedir(), ".pi", ".doom", "config.yaml"), "doompi", false],
    [join(process.env.DOOMPI_ROOT || ctx.cwd, ".doom", "config.yaml"), "doompi", true],
    [join(agentDir, CONSENT_FILE), "consents", false],
    [join(agentDir, "auto-compact.json"), "own", false],
    [join(agentDir, OWN_FILE), "own", false],
    [join(ctx.cwd, CONFIG_DIR_NAME, "auto-compact.json"), "own", true],
    [join(ctx.cwd, CONFIG_DIR_NAME, OWN_FILE), "own", true],
  ];
  return {
    host: {
      drafts: hasDrafts,
      lowersWindow: ctx.model?.api !== "pi-virtual",
      idleBeforeRun,
      bills: canBill(pi),
      ui: ctx.hasUI,
      mode: ctx.mode,
    },
    model: { provider: ctx.model?.provider ?? "", id: ctx.model?.id ?? "" },
    pi: {
      enabled: Boolean(enabled),
      reserveTokens: whole(reserveTokens),
      keepRecentTokens: whole(keepRecentTokens),
      keepIsDefault,
    },
    wire: {
      api: ctx.model?.api,
      managedEffort: field(ctx.model?.compat, "supportsMidConvoEffort") === true,
      thinkingOptional: ctx.model?.thinkingLevelMap?.off !== null,
      thinking: pi.getThinkingLevel(),
      noResend: neverResends(ctx.model?.api),
      port: whole(Number(URL.parse(ctx.model?.baseUrl ?? "")?.port)),
      server: answers.get(ctx.model?.baseUrl)?.server,
    },
    inputLimits: {
      bytes: whole(limits?.maxRequestBytes),
      images: whole(limits?.images?.maxPerRequest),
      perMessage: whole(limits?.images?.maxPerMessage),
    },
    prices: pricesOf(ctx.model),
    subscription: answers.get(ctx.model?.baseUrl)?.plan || onSubscription(ctx),
    ...cache,
    warming: cache.cacheLifetimeMs > 0 ? warmingOf(settings) : undefined,
    files: places
      .filter(([, , project]) => !project || ctx.isProjectTrusted())
      .flatMap((place) => readConfig(...place)),
    flag: text(pi.getFlag("compact-ahead")),
    project: ctx.cwd,
    tools: pi.getActiveTools(),
    commands: pi.getCommands().map((command) => command.name),
    packages: settings
      .getPackages()
      .flatMap((p) => (typeof p === "string" ? [p] : p.extensions?.length === 0 ? [] : [p.source])),
  };
}

/** Saves a file if there is one to save, and reads them all again. */
export function rereadSetup(pi: ExtensionAPI, ctx: ExtensionContext, save?: SaveConfig): ConfigRead {
  const failure: Partial<ConfigRead> = {};
  try {
    if (save) failure.changed = !saveFile(save);
  } catch (cause) {
    failure.error = messageOf(cause);
  }
  return {
    setup: readSetup(pi, ctx),
    globalFile: join(agentDirOf(pi, ctx), OWN_FILE),
    projectFile: join(ctx.cwd, CONFIG_DIR_NAME, OWN_FILE),
    consentFile: join(agentDirOf(pi, ctx), CONSENT_FILE),
    trusted: ctx.isProjectTrusted(),
    ...failure,
  };
}

export const modelNames = (ctx: ExtensionContext | undefined): string[] | undefined =>
  ctx?.modelRegistry.getAvailable().map(({ provider, id }) => `${provider}/${id}`);

function readConfig(path: string, format: ConfigFile["format"], project: boolean): ConfigFile[] {
  const file = { path, format, project, size: 0 };
  try {
    const stat = statSync(path);
    // Reading a pipe or a device could hang Pi.
    if (!stat.isFile()) return [{ ...file, error: "it is not a regular file" }];
    const data = stat.size > MAX_CONFIG_BYTES ? undefined : readFileSync(path, "base64");
    return [checked({ ...file, size: stat.size, data })];
  } catch (error) {
    const absent = field(error, "code") === "ENOENT" || field(error, "code") === "ENOTDIR";
    return absent ? [] : [{ ...file, error: messageOf(error) }];
  }
}

const lastChecked = new Map<string, ConfigFile>();

/** Tries new bytes apart from any machine, so that a file that crashes its reader costs only itself. */
function checked(file: ConfigFile): ConfigFile {
  const last = lastChecked.get(file.path);
  if (last && last.data === file.data) return { ...file, refusal: last.refusal };
  try {
    file.refusal = apart((module) => module.call("check_config", file)) ?? undefined;
  } catch (error) {
    file.refusal = { cause: `reading it failed (${messageOf(error)})` };
  }
  lastChecked.set(file.path, file);
  return file;
}

export function findModel({ modelRegistry: registry }: ExtensionContext, model: ModelRef): ModelFound {
  const found = registry.find(model.provider, model.id);
  return {
    model,
    known: found !== undefined,
    authorized: found !== undefined && registry.hasConfiguredAuth(found),
    virtual: found?.api === "pi-virtual",
    window: whole(found?.contextWindow),
    prices: pricesOf(found),
  };
}
