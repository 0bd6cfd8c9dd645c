import { subscribe } from "node:diagnostics_channel";
import { get } from "node:http";
import { syncBuiltinESMExports } from "node:module";
import { json } from "node:stream/consumers";
import timers from "node:timers";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** The answer of clock.go: how many replies it holds back, and the offset at which the first is due. */
interface Held {
  count: number;
  due: number;
}

/** Shorter timers run in real time. They are the HTTP client's, and no cache expires so soon. */
const SHORTEST_MS = 5000;

const real = { Date, setTimeout, clearTimeout };
const pending = new Map<unknown, { due: number; fire: () => void }>();
const openRequests = new Set<unknown>();
let offset = 0;

/** Gives Pi a clock that is moved on by `/replay-pause MS`, and by a tool result with `pauseMs` in its details. */
export default function clock(pi: ExtensionAPI): void {
  shiftDates();
  trackTimers();
  trackRequests();

  pi.registerCommand("replay-pause", { description: "Let time pass", handler: (ms) => pass(Number(ms)) });
  pi.on("tool_result", async ({ details }) => {
    if (details && typeof details === "object" && "pauseMs" in details) await pass(Number(details.pauseMs));
  });
}

function shiftDates(): void {
  const now = () => real.Date.now() + offset;
  globalThis.Date = new Proxy(real.Date, {
    construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
    get: (target, key) => (key === "now" ? now : Reflect.get(target, key)),
  });
}

/** Each timer stays a real one, so that `unref` works and it fires if its time comes by itself. */
function trackTimers(): void {
  const clear = (timer: Parameters<typeof clearTimeout>[0]) => {
    pending.delete(timer);
    real.clearTimeout(timer);
  };
  const set = (callback: (...args: unknown[]) => void, ms = 0, ...args: unknown[]) => {
    if (ms < SHORTEST_MS) return real.setTimeout(callback, ms, ...args);
    const fire = () => {
      clear(timer);
      callback(...args);
    };
    const timer = real.setTimeout(fire, ms);
    pending.set(timer, { due: Date.now() + ms, fire });
    return timer;
  };
  Object.defineProperties(set, Object.getOwnPropertyDescriptors(real.setTimeout));
  for (const owner of [globalThis, timers]) Object.assign(owner, { setTimeout: set, clearTimeout: clear });
  syncBuiltinESMExports();
}

function trackRequests(): void {
  const requestOf = (message: unknown) => (message as { request: unknown }).request;
  subscribe("undici:request:create", (message) => openRequests.add(requestOf(message)));
  subscribe("undici:request:trailers", (message) => openRequests.delete(requestOf(message)));
  subscribe("undici:request:error", (message) => openRequests.delete(requestOf(message)));
}

/** Stops at each timer and each held reply that falls due, and lets what it starts finish. */
async function pass(ms: number): Promise<void> {
  const end = offset + ms;
  for (;;) {
    const held = await settle();
    const [timer] = [...pending.values()].sort((a, b) => a.due - b.due);
    const timerDue = timer ? timer.due - real.Date.now() : Infinity;
    // As a real timer does, it fires from the event loop and not after an await.
    if (timerDue <= offset) await new Promise((fired) => setImmediate(() => fired(timer?.fire())));
    else if (offset < end) offset = Math.min(end, timerDue, held.count > 0 ? held.due : Infinity);
    else return;
  }
}

/** Returns once Pi waits for nothing but the replies that are held back. */
async function settle(): Promise<Held> {
  for (let calm = 0; ; ) {
    const held = await tellServer();
    const readsFiles = process.getActiveResourcesInfo().some((resource) => /^(FSReq|CloseReq)/.test(resource));
    calm = readsFiles || openRequests.size > held.count ? 0 : calm + 1;
    // The end of one piece of work may start the next, so one calm look proves nothing.
    if (calm === 2) return held;
    await new Promise((resolve) => real.setTimeout(resolve, 2));
  }
}

/** Uses node:http, so that this request is not counted among Pi's. */
function tellServer(): Promise<Held> {
  return new Promise((resolve, reject) => {
    const url = `${process.env.REPLAY_CLOCK}?offset=${Math.ceil(offset)}`;
    get(url, (response) => resolve(json(response) as Promise<Held>)).on("error", reject);
  });
}
