import { env } from "vscode";
import { styleFor } from "../../../src/services/reporters/terminal/style.js";
import { en } from "./locales/en.js";
import { ko } from "./locales/ko.js";

/** The catalogue for the editor's language. The manifest's own text is in package.nls*.json. */
export const text: typeof en = env.language.startsWith("ko") ? ko : en;

export const plain = styleFor({}, text.command, {});
export const coloured = styleFor({ isTTY: true }, text.command, {});
