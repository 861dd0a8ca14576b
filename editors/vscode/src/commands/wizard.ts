import { CancellationError, type InputBoxOptions, type QuickPickItem, window } from "vscode";
import { text } from "../text.js";

/** Answers are offered again for as long as the window is open, except the secret ones. */
const earlier = new Map<string, string>();

/** A series of questions. Escape throws a CancellationError, which ends the command quietly. */
export class Wizard {
  constructor(private readonly title: string) {}

  async pick<Item extends QuickPickItem>(placeHolder: string, items: Item[]): Promise<Item> {
    return given(await window.showQuickPick(items, { title: this.title, placeHolder, ignoreFocusOut: true }));
  }

  async input(prompt: string, options: InputBoxOptions = {}): Promise<string> {
    const validateInput = (value: string): string | undefined => (value.trim() ? undefined : text.required);
    const defaults = { title: this.title, prompt, value: earlier.get(prompt), ignoreFocusOut: true, validateInput };
    const answer = given(await window.showInputBox({ ...defaults, ...options })).trim();
    if (!options.password) earlier.set(prompt, answer);
    return answer;
  }
}

export function given<T>(answer: T | undefined): T {
  if (answer === undefined) throw new CancellationError();
  return answer;
}
