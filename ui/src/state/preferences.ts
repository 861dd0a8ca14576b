import { LANGUAGES } from "../text/languages.js";
import { oneOf, stored } from "./stored.js";

/** The key is that of the earlier Workbench. */
export const theme = stored("wb-theme", oneOf(["dark", "light"] as const, "dark"));

/** Absent until the user chooses one in the app. */
export const chosenLanguage = stored("mcpwb:language", oneOf([...LANGUAGES, undefined], undefined));

/** Where the protocol log stays beside the work, if it is shown. */
export const dockSide = stored("mcpwb:dock-side", oneOf(["right", "bottom"] as const, "bottom"));
export const isDockOpen = stored("mcpwb:dock-open", (value) => value !== false);

export function toggleDock(): void {
  isDockOpen.update((isOpen) => !isOpen);
}

export function toggleTheme(): void {
  theme.update((now) => (now === "dark" ? "light" : "dark"));
}
