import { useEffect, useState } from "react";
import type { ProblemData } from "../../../../src/base/report/problem.js";
import type { OpenedSuite } from "../../../../src/faces/web/suites/suite-files.js";
import { call } from "../../api/client.js";
import { type Action, useAction, useQuery } from "../../api/hooks.js";
import { type Store, useStore } from "../../state/store.js";
import { type Drafts, setDraft } from "./drafts.js";

export interface SuiteFile {
  /** The draft, or else the file. Absent until it is read, and if there is neither. */
  text?: string;
  isMissing: boolean;
  isEdited: boolean;
  /** The file has changed, or gone, since the draft began. */
  hasConflict: boolean;
  problem?: ProblemData;
  edit(text: string): void;
  discard(): void;
  /** With `true` it overwrites the change that `hasConflict` reports, but never a later one. */
  saving: Action<[overwrites?: boolean]>;
}

/** One file and its draft. `round` counts up whenever the file may have changed elsewhere. */
export function useSuiteFile(file: string, drafts: Store<Drafts>, round: number): SuiteFile {
  const { data: read, problem, reload } = useQuery("suites.read", { file }, { version: round });
  // What a save learnt about the file is valid until it is read again.
  const [learnt, setLearnt] = useState<{ after: unknown; disk: OpenedSuite | null }>();
  const disk = learnt && learnt.after === read ? learnt.disk : read;
  const draft = useStore(drafts).byFile[file];
  const isRedundant = draft !== undefined && draft.text === disk?.text;
  useEffect(() => {
    if (isRedundant) setDraft(drafts, file, undefined);
  }, [isRedundant, drafts, file]);
  const isBehind = draft !== undefined && !isRedundant && disk !== undefined && draft.base !== disk?.version;
  const isRebasing = useRebase(file, drafts, isBehind ? disk?.version : undefined);

  const saving = useAction(async (overwrites?: boolean) => {
    if (!draft) return;
    const { text } = draft;
    const saved = await call("suites.save", { file, text, version: overwrites ? disk?.version : draft.base });
    reload();
    if (!saved.isSaved) return setLearnt({ after: read, disk: saved.theirs ?? null });
    setLearnt({ after: read, disk: { file, text, version: saved.version } });
    // More may have been typed meanwhile.
    const latest = drafts.get().byFile[file];
    setDraft(drafts, file, latest && { ...latest, base: saved.version });
  });
  return {
    text: draft?.text ?? disk?.text,
    isMissing: disk === null,
    isEdited: draft !== undefined && !isRedundant,
    hasConflict: isBehind && !isRebasing,
    problem,
    edit: (text) => setDraft(drafts, file, { text, base: draft ? draft.base : disk?.version }),
    discard: () => setDraft(drafts, file, undefined),
    saving,
  };
}

/** Takes the tests that "Save as test" added to the file into its draft. True until it is known whether that works. */
function useRebase(file: string, drafts: Store<Drafts>, version: string | undefined): boolean {
  const draft = useStore(drafts).byFile[file];
  const { data: text, problem } = useQuery("suites.rebase", draft && version ? { file, ...draft, version } : undefined);
  const [refused, setRefused] = useState<string>();
  useEffect(() => {
    if (typeof text === "string") setDraft(drafts, file, { text, base: version });
    else if (text === null || problem) setRefused(version);
  }, [text, problem, drafts, file, version]);
  return version !== undefined && version !== refused;
}
