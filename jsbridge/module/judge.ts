// Asks policy/memory/hidden which spans of some texts must be hidden.
import { apart } from "./module.ts";
import type { HiddenVerdict, HideRule } from "./protocol.ts";

type Texts = { key?: string; text: string }[];

const LARGE_CHARACTERS = 1 << 18;

export function judge(rule: HideRule, subjects: Texts, evidence: Texts): HiddenVerdict[] {
  const all = [...subjects, ...evidence].map(({ key, text }) => ({ key, text: text.toWellFormed() }));
  const texts = all.map(({ key, text }) => ({ key, bytes: Buffer.byteLength(text) }));
  const head = JSON.stringify({ rule, subjects: subjects.length, texts });
  const request = `${head}\n${all.map(({ text }) => text).join("")}`;
  return (
    apart((module) => module.send("hide", request) as HiddenVerdict[] | undefined, request.length > LARGE_CHARACTERS) ??
    []
  );
}
