import { useEffect, useRef } from "react";

/** While the view is shown, Ctrl or ⌘ with a key does this, wherever the focus is. Keys go by `KeyboardEvent.code`. */
export function useViewKeys(actions: Record<string, (event: KeyboardEvent) => void>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const action = latest.current[event.key === "Enter" ? "Enter" : event.code];
      const isOurs = (event.ctrlKey || event.metaKey) && !event.altKey && !event.defaultPrevented;
      if (!action || !isOurs || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      action(event);
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}
