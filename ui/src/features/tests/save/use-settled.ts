import { useEffect, useState } from "react";

const PAUSE_MS = 250;

/** The text as of the last pause in typing, so that a half-typed name shows no error. */
export function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
