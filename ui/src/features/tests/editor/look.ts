import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const tint = (colour: string, percent: number): string => `color-mix(in srgb, var(${colour}) ${percent}%, transparent)`;
const wavy = (colour: string) => ({
  backgroundImage: "none",
  textDecoration: `underline wavy var(${colour})`,
  textUnderlineOffset: "3px",
});

/** The app's variables reach into the shadow root, so one look serves both themes. */
export const LOOK: Extension = [
  EditorView.theme({
    "&": { height: "100%", color: "var(--text)", fontSize: "12px" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": {
      fontFamily: "var(--mono)",
      lineHeight: "19px",
      scrollbarWidth: "thin",
      scrollbarColor: "var(--line-strong) transparent",
    },
    ".cm-content": { padding: "6px 0", caretColor: "var(--text)" },
    ".cm-gutters": { border: "0", background: "var(--page)", color: "var(--muted)" },
    ".cm-lineNumbers .cm-gutterElement": { minWidth: "34px", padding: "0 2px 0 8px" },
    ".cm-activeLine": { background: "none" },
    "&.cm-focused .cm-activeLine": { background: tint("--accent", 9) },
    ".cm-lintRange-error": wavy("--red"),
    ".cm-lintRange-warning": wavy("--yellow"),
    ".cm-tooltip": { border: "1px solid var(--line-strong)", borderRadius: "5px", background: "var(--raised)" },
    ".cm-diagnostic": { maxWidth: "60ch", fontFamily: "var(--sans)" },
    ".cm-diagnostic-error": { borderLeft: "3px solid var(--red)" },
    ".cm-diagnostic-warning": { borderLeft: "3px solid var(--yellow)" },
    ".test-gutter": { width: "20px" },
    ".test-mark": { color: "var(--muted)", textAlign: "center", cursor: "pointer" },
    ".test-mark::before": { content: '"▷"' },
    ".test-mark.passed, .test-mark.warning": { color: "var(--green)" },
    ".test-mark.passed::before, .test-mark.warning::before": { content: '"✓"' },
    ".test-mark.failed": { color: "var(--red)" },
    ".test-mark.failed::before": { content: '"✗"' },
    ".test-mark.skipped::before": { content: '"○"' },
    ".test-mark:hover::before": { content: '"▷"', color: "var(--accent)" },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: "var(--accent)" },
      { tag: tags.string, color: "var(--green)" },
      { tag: [tags.labelName, tags.typeName, tags.keyword], color: "var(--purple)" },
      { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
      { tag: [tags.punctuation, tags.meta], color: "var(--muted)" },
    ]),
  ),
];
