import { useEffect, useRef } from "react";

/** An entry of the command palette. */
export interface Command {
  title: string;
  /** What kind of thing it is, shown beside the title. */
  group: string;
  run(): void;
}

const sources = new Set<() => Command[]>();

/** Offers commands in the palette for as long as the component is shown. `list` is called when the palette opens. */
export function useCommands(list: () => Command[]): void {
  const latest = useRef(list);
  latest.current = list;
  useEffect(() => {
    const source = (): Command[] => latest.current();
    sources.add(source);
    return () => void sources.delete(source);
  }, []);
}

export function offeredCommands(): Command[] {
  return [...sources].flatMap((source) => source());
}
