import type { Messages } from "../../../base/text/messages.js";

const CODES = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
} as const;

export type Colour = keyof typeof CODES;

/** How to write for one terminal: in which language, whether in colour, and how wide. */
export type Style = Record<Colour, (text: string) => string> & { messages: Messages; columns: number };

export function styleFor(
  stream: { isTTY?: boolean; columns?: number },
  messages: Messages,
  env: NodeJS.ProcessEnv,
): Style {
  const isForced = env.FORCE_COLOR !== undefined && env.FORCE_COLOR !== "0";
  const hasColour = !env.NO_COLOR && (isForced || (stream.isTTY === true && env.TERM !== "dumb"));
  const painters = Object.entries(CODES).map(([colour, [on, off]]) => [
    colour,
    (text: string): string => (hasColour && text ? `\x1b[${on}m${text}\x1b[${off}m` : text),
  ]);
  return { ...Object.fromEntries(painters), messages, columns: (stream.isTTY && stream.columns) || 120 };
}

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uff00-\uff60\p{Emoji_Presentation}]/u;

/** As many spaces as the text is wide, so that carets stand under Korean, Chinese and Japanese text too. */
export function blank(text: string): string {
  return text.replace(/[^\t]/gu, (character) => (WIDE.test(character) ? "  " : " "));
}

/** The columns that the text takes in a terminal. */
export function widthOf(text: string): number {
  return blank(text).length;
}
