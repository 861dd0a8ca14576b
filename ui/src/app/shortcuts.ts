import { useEffect, useRef } from "react";
import { toggleDock } from "../state/preferences.js";

/** The keys that work everywhere: Ctrl-K for the palette, Ctrl-J for the log, and / to search the view. */
export function useShortcuts(togglePalette: () => void): void {
  const latest = useRef(togglePalette);
  latest.current = togglePalette;
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const action = actionFor(event, latest.current);
      if (!action) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}

function actionFor(event: KeyboardEvent, togglePalette: () => void): (() => void) | undefined {
  if (event.defaultPrevented || event.altKey) return undefined;
  // By position, so that they work with a Korean layout too.
  if (event.ctrlKey || event.metaKey)
    return event.shiftKey ? undefined : { KeyK: togglePalette, KeyJ: toggleDock }[event.code];
  const [source] = event.composedPath();
  const isTyping = source instanceof Element && source.closest("input, textarea, select, [contenteditable], dialog");
  if (event.key !== "/" || isTyping) return undefined;
  return () => document.querySelector<HTMLElement>("main input[type=search]")?.focus();
}
