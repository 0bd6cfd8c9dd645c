// The reading of conversation files that is under way. Its code is loaded only when someone asks for it.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Send } from "../module/send.ts";
import type { Reading } from "./conversations.ts";

export class SavingsReader {
  #reading: Reading | undefined;
  #stopped = false;

  async start(ctx: ExtensionContext, send: Send): Promise<void> {
    this.#stopped = false;
    const { Reading } = await import("./conversations.ts");
    this.#reading = new Reading(send);
    if (this.#stopped) this.#reading.stop();
    await this.#reading.run(ctx);
  }

  progress(text: string): void {
    this.#reading?.progress(text);
  }

  stop(): void {
    this.#stopped = true;
    this.#reading?.stop();
  }
}
