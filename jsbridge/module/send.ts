// How an event reaches the machine, and what comes back to its sender.
import type { Commit, DropImages, Event, Suggestion } from "./protocol.ts";

/** What an event's actions leave for the handler that sent it. */
export interface Outcome {
  answered?: boolean;
  warm?: boolean;
  commit?: Commit;
  drop?: DropImages;
  suggestions?: Suggestion[];
  wait?: Promise<unknown>;
}

export type Send = (event: Event) => Promise<Outcome>;
