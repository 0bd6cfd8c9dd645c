// Session files, providers and other extensions hand us values that nobody has checked.
import { stripVTControlCharacters } from "node:util";

export const whole = (value: unknown): number =>
  typeof value === "number" && Number.isSafeInteger(Math.round(value)) ? Math.round(value) : 0;

export const finite = (value: unknown): number => (typeof value === "number" && Number.isFinite(value) ? value : 0);

export const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

export const field = (value: unknown, key: string): unknown => (value as Record<string, unknown> | undefined)?.[key];

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Conversation text must not drive the terminal. */
export const plain = (text: string): string => stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");

/** For a failure that is not ours: Pi's objects throw once their conversation is gone, and its estimate on a damaged message. */
export function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
