// Makes Pi's own compaction fire, by showing Pi a smaller window for the moment in which it checks.
// `ctx.compact()` would abort the run and refuse prompts, and other extensions never hear of a compaction that is added
// at a turn's end. Pi's own check has neither fault. It runs after each turn and before each prompt, once the model has
// replied since the last compaction.
import type { Api, Model } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { entriesSince } from "../pi/transcript.ts";

interface Move {
  /** Pi's own object, which other sessions may share. It is never written to. */
  model: Model<Api>;
  copy: Model<Api>;
  lowered: boolean;
  /** The branch's last entry while the window was lowered. */
  leaf?: string | null;
}

export class WindowMove {
  readonly #pi: ExtensionAPI;
  #move: Move | undefined;
  /** Settles once Pi has the copy. Never rejects. */
  selected: Promise<void> = Promise.resolve();

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
  }

  lower(ctx: ExtensionContext, window: number): void {
    this.restore();
    const { model } = ctx;
    if (!model) return;
    const move: Move = { model, copy: { ...model }, lowered: true };
    this.#move = move;
    // An idle Pi sees the whole window. So a prompt that another extension swallows leaves nothing
    // behind, and a Pi that checks before it has marked the run active does not compact.
    const get = () => (move.lowered && !ctx.isIdle() ? window : model.contextWindow);
    Object.defineProperty(move.copy, "contextWindow", { get });
    this.selected = this.selected
      .then(() => this.#select(ctx, move.copy))
      .then(() => {
        move.leaf = ctx.sessionManager.getLeafId();
      })
      .catch(() => void this.restore());
  }

  /** The selected model's real window. */
  real(ctx: ExtensionContext): number | undefined {
    const { model } = ctx;
    return (model === this.#move?.copy ? this.#move?.model : model)?.contextWindow;
  }

  /** Makes the copy equal to the model again, and says whether it was not. It cannot fail, and races with nothing. */
  restore(): boolean {
    const move = this.#move;
    if (!move?.lowered) return false;
    move.lowered = false;
    Object.defineProperty(move.copy, "contextWindow", { value: move.model.contextWindow, writable: true });
    return true;
  }

  /** Pi's footer keeps the window that it saw, until the branch or the selected object changes. */
  async refreshFooter(ctx: ExtensionContext): Promise<void> {
    const move = this.#move;
    this.restore();
    this.#move = undefined;
    if (ctx.mode === "tui" && move && ctx.model === move.copy && ctx.sessionManager.getLeafId() === move.leaf) {
      await this.#select(ctx, move.model).catch(() => {});
    }
  }

  /** Selecting takes a moment, and resets the thinking level. What the user chooses meanwhile must win. */
  async #select(ctx: ExtensionContext, model: Model<Api>): Promise<void> {
    const session = ctx.sessionManager;
    const start = session.getLeafId();
    let level = this.#pi.getThinkingLevel();
    await this.#pi.setModel(model);

    const isOurs = (provider?: string, id?: string) => provider === model.provider && id === model.id;
    if (!isOurs(ctx.model?.provider, ctx.model?.id)) return; // The user's choice came after ours.
    const since = entriesSince(session, ({ id }) => id === start).reverse();
    const earlier = since.slice(since.findIndex((entry) => entry.type === "model_change") + 1);
    level = (earlier.find((entry) => entry.type === "thinking_level_change")?.thinkingLevel as typeof level) ?? level;
    const picked = earlier.find((entry) => entry.type === "model_change");
    const theirs =
      picked && !isOurs(picked.provider, picked.modelId) && ctx.modelRegistry.find(picked.provider, picked.modelId);
    if (theirs) await this.#pi.setModel(theirs);
    this.#pi.setThinkingLevel(level);
  }
}
