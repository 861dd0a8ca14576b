import { chosenLanguage } from "../state/preferences.js";
import { Store, useStore } from "../state/store.js";
import { en } from "./en/index.js";
import { ko } from "./ko/index.js";
import { LANGUAGES, type Language } from "./languages.js";

/** English defines the keys. A catalogue that lacks one does not type-check. */
export type Text = typeof en;

const CATALOGUES: Record<Language, Text> = { en, ko };

/** What the command was given with `--lang`. */
export const commandLanguage = new Store<string | undefined>(undefined);

function currentLanguage(): Language {
  const wishes = [chosenLanguage.get(), commandLanguage.get(), ...navigator.languages.map((tag) => tag.slice(0, 2))];
  return wishes.flatMap((wish) => LANGUAGES.filter((language) => language === wish))[0] ?? "en";
}

export function useLanguage(): Language {
  useStore(chosenLanguage);
  useStore(commandLanguage);
  return currentLanguage();
}

export function useText(): Text {
  return CATALOGUES[useLanguage()];
}

/** For code outside a component. */
export function currentText(): Text {
  return CATALOGUES[currentLanguage()];
}
