const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uff00-\uff60\p{Emoji_Presentation}]/u;

/** As many spaces as the text is wide, so that carets stand under Korean, Chinese and Japanese text too. */
export function blank(text: string): string {
  return text.replace(/[^\t]/gu, (character) => (WIDE.test(character) ? "  " : " "));
}

/** The columns that the text takes in a terminal. */
export function widthOf(text: string): number {
  return blank(text).length;
}
