// The policy's one timer.
import type { Send } from "../module/send.ts";

export class IdleTimer {
  #timer: NodeJS.Timeout | undefined;

  set(afterMs: number, send: Send): void {
    this.clear();
    if (afterMs > 0) this.#timer = setTimeout(() => void send({ type: "timerFired", body: {} }), afterMs).unref();
  }

  clear(): void {
    clearTimeout(this.#timer);
  }
}
