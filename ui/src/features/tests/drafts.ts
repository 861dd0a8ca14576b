import { useEffect } from "react";
import { entriesOf, type Json, objectAt, textAt, valueAt } from "../../../../src/base/json/value.js";
import type { Store } from "../../state/store.js";
import { stored } from "../../state/stored.js";

const FORMAT = 1;

/** Text that is not saved yet. */
export interface Draft {
  text: string;
  /** The version of the file that it began from. Absent if there was no file. */
  base?: string;
}

export interface Drafts {
  version: typeof FORMAT;
  byFile: Record<string, Draft | undefined>;
}

/** They last as long as the tab, reloads included. A suite may hold a secret, so they are not kept beyond that. */
export function draftsOf(project: string): Store<Drafts> {
  return stored(`mcpwb:drafts:${project}`, readDrafts, "session");
}

/** Has the browser ask before the tab is closed with a draft, whichever view is shown. */
export function useDraftsGuard(project: string | undefined): void {
  useEffect(() => {
    if (project === undefined) return;
    const ask = (event: Event): void => {
      if (Object.keys(draftsOf(project).get().byFile).length > 0) event.preventDefault();
    };
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, [project]);
}

export function setDraft(drafts: Store<Drafts>, file: string, draft: Draft | undefined): void {
  drafts.update(({ version, byFile: { [file]: _, ...others } }) => ({
    version,
    byFile: draft ? { ...others, [file]: draft } : others,
  }));
}

function readDrafts(value: Json | undefined): Drafts {
  const all = valueAt(value, "version") === FORMAT ? entriesOf(objectAt(value, "byFile") ?? {}) : [];
  const drafts = all.flatMap(([file, draft]): [string, Draft][] => {
    const text = textAt(draft, "text");
    return text === undefined ? [] : [[file, { text, base: textAt(draft, "base") }]];
  });
  return { version: FORMAT, byFile: Object.fromEntries(drafts) };
}
