// The menu of settings. The policy supplies every word, and sends the menu again after each choice.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { DynamicBorder, getSelectListTheme, getSettingsListTheme } from "@earendil-works/pi-coding-agent";
import type { Component, SettingItem as ListItem } from "@earendil-works/pi-tui";
import { Container, Input, SelectList, SettingsList, Spacer, Text } from "@earendil-works/pi-tui";
import type { SettingChosen, SettingItem, ShowSettings } from "../module/protocol.ts";
import { notify } from "./ui.ts";

/** Few enough to leave room for a description and a note on a screen of 24 rows. */
const VISIBLE_ROWS = 7;

export class SettingsMenu {
  #update: ((menu: ShowSettings) => void) | undefined;

  /** Settles when the menu is closed, or at once if it was open already. */
  async show(ctx: ExtensionContext, first: ShowSettings, choose: (choice: SettingChosen) => void): Promise<void> {
    if (ctx.mode !== "tui") return notify(ctx, "info", first.listing);
    if (this.#update) return this.#update(first);

    const closed = ctx.ui.custom<void>((tui, theme, _keys, done) => {
      const note = new Text("", 1, 0);
      // Each list holds on to its array, so these are refilled.
      const usual: ListItem[] = [];
      const more: ListItem[] = [];
      const listOf = (items: ListItem[], close: () => void) =>
        new SettingsList(items, VISIBLE_ROWS, getSettingsListTheme(), () => {}, close);
      this.#update = (menu) => {
        usual.length = more.length = 0;
        for (const setting of menu.items) {
          const { key, value: currentValue, description } = setting;
          const submenu = (_current: string, close: () => void) =>
            ask(setting, (value) => {
              close();
              if (value !== undefined) choose({ key, value, project: menu.project });
            });
          const item = { id: key, label: key, currentValue, description, ...(setting.prompt && { submenu }) };
          (setting.more ? more : usual).push(item);
        }
        usual.push({ id: "", label: "more", currentValue: "…", submenu: (_current, close) => listOf(more, close) });
        note.setText(theme.fg(menu.warn ? "warning" : "muted", menu.note));
        tui.requestRender();
      };
      this.#update(first);
      const list = listOf(usual, done);
      const border = () => new DynamicBorder((line) => theme.fg("border", line));
      const title = new Text(theme.fg("accent", theme.bold(first.title)), 1, 0);
      return stack(list, border(), title, list, note, border());
    });
    await closed.finally(() => {
      this.#update = undefined;
    });
  }
}

/** Answers with nothing if the user backs out. */
function ask({ prompt = "", choices, typed }: SettingItem, answer: (value?: string) => void): Component {
  const field = choices
    ? new SelectList(choices, choices.length, getSelectListTheme(), { maxPrimaryColumnWidth: 12 })
    : new Input();
  if (field instanceof SelectList) {
    field.setSelectedIndex(choices?.findIndex(({ value }) => value === typed) ?? 0);
    field.onSelect = ({ value }) => answer(value);
    field.onCancel = answer;
  } else {
    // Unlike `setValue`, a paste leaves the cursor at the end.
    field.handleInput(`\x1b[200~${typed}\x1b[201~`);
    field.focused = true;
    field.onSubmit = (value) => answer(value === typed ? undefined : value);
    field.onEscape = answer;
  }
  return stack(field, new Text(prompt, 1, 1), field, new Spacer(1));
}

function stack(focused: Component, ...children: Component[]): Component {
  const container = new Container();
  for (const child of children) container.addChild(child);
  return Object.assign(container, { handleInput: (data: string) => focused.handleInput?.(data) });
}
