// Generated from policy/protocol, which has the comments, by `go test ./wasm/wire -update`.

export const VERSION = 3;
export const MAX_CONFIG_BYTES = 1048576;
export const PRELOAD_PROMPT = "Wait for my next message.";
export const TELL_TYPE = "auto-compact-pin";
export const HIDDEN = "[hidden]";
export const SEPARATOR = "\x00";
export const LEAST_FORGOTTEN = 8;
export const CALLS_TOOLS = "toolUse";
export const RECENT_ENTRIES = 1500;
export const DROPPED = "dropped";
export const RECALL_TOOL = "recall_history";
export const RECALL_DESCRIPTION = "Search earlier messages and full tool output that compaction removed from your context. query: words, a path (the file as it was) or a command (its output). from: user, assistant or a tool. id: read an entry, user N or summary N; around: N neighbours too. offset skips results, or bytes of the entry.";
export const ASKS_PI: Event["type"][] = ["commanded", "turnEnded", "settled"];
export const RESTORES_WINDOW: Event["type"][] = ["configured", "piCompactionFailed", "turnStarted", "settled", "closing"];
export const FAILS_ALONE: Record<string, string> = { preloaded: "having the server read the compacted context", configRead: "the change of settings", settingChosen: "the change of settings", consentGiven: "the change of settings", commanded: "the command", completing: "completing the command", edited: "the command", forgot: "the command", warmingDue: "deciding whether to keep the cache warm", conversationRead: "working out the savings", readingEnded: "working out the savings", preload: "having the server read the compacted context", buildRecord: "keeping your messages verbatim", tell: "the command", offerRecall: "switching the recall tool", findModel: "looking up the summarizer", readConfig: "the change of settings", saveConfig: "the change of settings", showSettings: "the change of settings", askConsent: "the change of settings", edit: "the command", forget: "the command", announce: "telling other extensions of a compaction", notify: "showing a message", setFooter: "showing a message", preview: "the command", showProgress: "working out the savings" };

export type EntryKind = "user" | "assistant" | "toolResult" | "system" | "message" | "compaction" | "edit" | "stored" | "doomMarker" | "warming" | "hidden" | "other";
export type Reason = "manual" | "threshold" | "overflow";
export type HideRule = "unsent" | "unheard" | "keys";
export type Level = "info" | "warning" | "error";
export type ConfigFormat = "own" | "doompi" | "consents";
export type TranscriptKind = "user" | "skill" | "summary" | "image" | "assistant" | "thinking" | "toolCall" | "argument" | "toolResult" | "other";
export type Contribution = { source?: string; id?: string; label?: string; order?: number; text?: string };
export type CoordinationSnapshot = { entries?: Contribution[]; errors?: Contribution[]; unavailable?: string; planPath?: string; plan?: string };
export type ModelRef = { provider: string; id: string };
export type Rates = { input: number; output: number; cacheRead: number; cacheWrite: number };
export type Tier = { above: number; rates: Rates };
export type Prices = { base: Rates; tiers?: Tier[] };
export type ModelFound = { model: ModelRef; known: boolean; authorized: boolean; virtual?: boolean; window: number; prices: Prices };
export type KeptRequest = { leaf: string; model: ModelRef; thinking: string; tokens: number; cached: number; holdsForgotten?: boolean };
export type Surveyed = { id: number; coordination: CoordinationSnapshot; route?: ModelFound; kept?: KeptRequest };
export type Cost = { input: number; output: number; cacheRead: number; cacheWrite: number; total: number };
export type Usage = { input: number; output: number; cacheRead: number; cacheWrite: number; totalTokens: number; cost: Cost };
export type Summarized = { id: number; text?: string; stop?: string; error?: string; timedOut?: boolean; files?: string; sent?: number; unprepared?: boolean; overflow?: boolean; usage?: Usage; begun?: boolean; retried?: Usage[] };
export type Preloaded = { id: number; read?: boolean };
export type RecordStats = { messages: number; verbatim: number; clipped: number; pins: number; answers?: number; answersVerbatim?: number; skills?: number; skillsWhole?: number; tokens: number };
export type RecordBuilt = { id: number; stats: RecordStats; coordination: CoordinationSnapshot };
export type Host = { drafts: boolean; lowersWindow: boolean; idleBeforeRun?: boolean; bills: boolean; ui: boolean; mode: string };
export type PiSettings = { enabled: boolean; reserveTokens: number; keepRecentTokens: number; keepIsDefault?: boolean };
export type Refusal = { line?: number; cause: string };
export type ConfigFile = { path: string; format: ConfigFormat; project: boolean; size: number; data?: string; error?: string; refusal?: Refusal };
export type Wire = { api?: string; managedEffort?: boolean; thinkingOptional?: boolean; thinking?: string; noResend?: boolean; port?: number; server?: string };
export type InputLimits = { bytes?: number; images?: number; perMessage?: number };
export type Configured = { host: Host; model: ModelRef; pi: PiSettings; files: ConfigFile[]; flag?: string; project: string; tools: string[]; commands: string[]; packages: string[]; wire: Wire; inputLimits?: InputLimits; prices: Prices; cacheLifetimeMs?: number; longRetention?: boolean; subscription?: boolean; warming?: string };
export type ConfigRead = { setup: Configured; globalFile: string; projectFile: string; consentFile: string; trusted: boolean; error?: string; changed?: boolean };
export type SettingChosen = { key: string; value: string; project: boolean };
export type ConsentGiven = { provider: string; yes: boolean };
export type CompactReturned = { id: number; error?: string };
export type PiCompacting = { reason: Reason; firstKept: string; focused: boolean; lowered?: boolean };
export type PiCompactionFailed = { aborted: boolean; escaped?: boolean };
export type Commanded = { args: string };
export type Completing = { prefix: string; models?: string[] };
export type Edited = { target: string; original: string; text?: string };
export type Forgot = { user?: number; found: boolean; tooShort?: boolean; inContext: number };
export type Prompted = { tokens: number; startsRun?: boolean };
export type Requesting = { changes: string; beforeLastReply: string };
export type Billed = { at: number; input?: number; output?: number; cacheRead?: number; cacheWrite?: number };
export type Entry = { id: string; kind: EntryKind; tokens?: number; images?: number[]; stop?: string; calls?: number; reported?: number; billed?: Billed; ref?: string; system?: number; before?: number; cost?: number; fromExtension?: boolean; dropsImages?: boolean; at?: number; summary?: string; data?: unknown };
export type Replied = { reply: Entry };
export type Refused = { error: string; model: ModelRef; overflow?: boolean };
export type TurnEnded = { stop: string; contested: boolean; edited?: string[] };
export type Settled = { idle: boolean; aborted: boolean };
export type Arrived = { pins?: unknown };
export type WarmingDue = { first?: boolean };
export type ConversationRead = { name: string; entries?: Entry[]; inherited?: boolean; last?: boolean; damagedLines?: number; noHeader?: boolean; error?: string; file: number; files: number; share: number };
export type ReadingEnded = { folder: string; cancelled?: boolean; error?: string };
export type Event =
  | { type: "surveyed"; body: Surveyed }
  | { type: "summarized"; body: Summarized }
  | { type: "preloaded"; body: Preloaded }
  | { type: "recordBuilt"; body: RecordBuilt }
  | { type: "configured"; body: Configured }
  | { type: "modelFound"; body: ModelFound }
  | { type: "configRead"; body: ConfigRead }
  | { type: "settingChosen"; body: SettingChosen }
  | { type: "consentGiven"; body: ConsentGiven }
  | { type: "compactReturned"; body: CompactReturned }
  | { type: "piCompacting"; body: PiCompacting }
  | { type: "waitAborted"; body: Record<string, never> }
  | { type: "piCompactionFailed"; body: PiCompactionFailed }
  | { type: "commanded"; body: Commanded }
  | { type: "completing"; body: Completing }
  | { type: "edited"; body: Edited }
  | { type: "forgot"; body: Forgot }
  | { type: "opened"; body: Record<string, never> }
  | { type: "prompted"; body: Prompted }
  | { type: "turnStarted"; body: Record<string, never> }
  | { type: "requesting"; body: Requesting }
  | { type: "replied"; body: Replied }
  | { type: "refused"; body: Refused }
  | { type: "imagesComing"; body: Record<string, never> }
  | { type: "turnEnded"; body: TurnEnded }
  | { type: "settled"; body: Settled }
  | { type: "branchChanged"; body: Record<string, never> }
  | { type: "arrived"; body: Arrived }
  | { type: "exiting"; body: Record<string, never> }
  | { type: "closing"; body: Record<string, never> }
  | { type: "timerFired"; body: Record<string, never> }
  | { type: "warmingDue"; body: WarmingDue }
  | { type: "conversationRead"; body: ConversationRead }
  | { type: "readingEnded"; body: ReadingEnded };
export type Survey = { id: number; model: ModelRef };
export type Slice = { from: number; to: number; of: number };
export type FileList = { tokens: number };
export type Summarize = { id: number; first: string; last: string; fromCache?: string; slice?: Slice; previous?: string; base?: string; instructions?: string; files: FileList; model?: ModelRef; thinking?: string; timeoutMs: number; asked?: boolean; retry?: boolean };
export type RecordOptions = { budgetTokens: number; pins?: string[]; recall: boolean; coordination: CoordinationSnapshot; answerTools?: string[]; stateTools?: string[]; task?: string; readable?: boolean };
export type RecordSpec = { asOf?: string; firstKept?: string; options: RecordOptions; summary?: string; base?: string; survey?: boolean };
export type Preload = { id: number; summary?: string; base?: string; firstKept: string; record?: RecordSpec; timeoutMs: number };
export type Cancel = { id: number };
export type BuildRecord = { id: number; spec: RecordSpec };
export type Tell = { text: string };
export type OfferRecall = { on: boolean };
export type FindModel = { model: ModelRef };
export type SaveConfig = { path: string; data: string; was?: string };
export type Suggestion = { value: string; label: string; description: string };
export type SettingItem = { key: string; value: string; description: string; prompt?: string; choices?: Suggestion[]; typed: string; more?: boolean };
export type ShowSettings = { title: string; items: SettingItem[]; note: string; warn: boolean; project: boolean; listing: string };
export type AskConsent = { provider: string; question: string; later: string; yes: string; no: string };
export type WatchTurns = { on: boolean };
export type LowerWindow = { to: number };
export type Compaction = { summary: string; base?: string; firstKept: string; details: unknown; usage?: Usage };
export type Commit = { compaction: Compaction; omit?: string };
export type Drop = { entry: string; count: number };
export type DropImages = { from: Drop[]; recall?: boolean; retry?: boolean };
export type Compact = { id: number };
export type Release = { compaction?: Compaction; cancel?: boolean };
export type Trim = { summary?: string; marker?: string; firstKept?: string; omit?: string };
export type Overlay = { summary?: string; base?: string; from?: string; until?: string };
export type Edit = { title: string; text?: string; base?: string; target: string; prepared?: boolean };
export type Forget = { text?: string; user?: number };
export type GuardThinking = { on: boolean; dropBefore?: string };
export type Announce = { entryId: string; firstKeptEntryId: string; by: string; tokensBefore: number; tokensAfter: number };
export type Suggest = { items: Suggestion[] };
export type Notify = { level: Level; text: string };
export type SetFooter = { text: string };
export type KeepTranscript = { rows: number; fullscreenRows: number; note: string };
export type Wait = { on: boolean };
export type Preview = { title: string; text: string; record?: RecordSpec; base?: string; raw?: boolean };
export type Persist = { data: unknown };
export type SetTimer = { afterMs: number };
export type Warm = { on: boolean };
export type ShowProgress = { text: string };
export type Failed = { cause: string };
export type Action =
  | { type: "survey"; body: Survey }
  | { type: "summarize"; body: Summarize }
  | { type: "preload"; body: Preload }
  | { type: "cancel"; body: Cancel }
  | { type: "buildRecord"; body: BuildRecord }
  | { type: "dropRecord"; body: Record<string, never> }
  | { type: "tell"; body: Tell }
  | { type: "offerRecall"; body: OfferRecall }
  | { type: "findModel"; body: FindModel }
  | { type: "readConfig"; body: Record<string, never> }
  | { type: "saveConfig"; body: SaveConfig }
  | { type: "showSettings"; body: ShowSettings }
  | { type: "askConsent"; body: AskConsent }
  | { type: "watchTurns"; body: WatchTurns }
  | { type: "lowerWindow"; body: LowerWindow }
  | { type: "commit"; body: Commit }
  | { type: "dropImages"; body: DropImages }
  | { type: "compact"; body: Compact }
  | { type: "release"; body: Release }
  | { type: "trim"; body: Trim }
  | { type: "overlay"; body: Overlay }
  | { type: "edit"; body: Edit }
  | { type: "forget"; body: Forget }
  | { type: "guardThinking"; body: GuardThinking }
  | { type: "announce"; body: Announce }
  | { type: "suggest"; body: Suggest }
  | { type: "notify"; body: Notify }
  | { type: "setFooter"; body: SetFooter }
  | { type: "keepTranscript"; body: KeepTranscript }
  | { type: "wait"; body: Wait }
  | { type: "preview"; body: Preview }
  | { type: "persist"; body: Persist }
  | { type: "setTimer"; body: SetTimer }
  | { type: "warm"; body: Warm }
  | { type: "readConversations"; body: Record<string, never> }
  | { type: "stopReading"; body: Record<string, never> }
  | { type: "showProgress"; body: ShowProgress }
  | { type: "failed"; body: Failed };
export type Input = { now: number; whole?: boolean; entries?: Entry[]; window: number; tokens?: number; event: Event };
export type ThresholdRequest = { pass: number; contextWindow: number; baselineTokens: number; ratios: number[] };
export type RecordRecord = { text: string; stats: RecordStats };
export type RecallRequest = { query?: string; from?: string; id?: string; around?: number; offset?: number };
export type RecallImage = { entry: string; index: number };
export type RecallAnswer = { text: string; images?: RecallImage[]; headline: string };
export type TranscriptPart = { entry: string; kind: TranscriptKind; name?: string; key?: string; call?: string; at?: number; failed?: boolean; nested?: boolean; json?: boolean; partial?: boolean; queued?: boolean; distant?: boolean; live?: boolean };
export type TranscriptWant = { part?: boolean; text?: boolean; varies?: boolean };
export type HiddenVerdict = { leftOut?: boolean; spans?: number[] };
