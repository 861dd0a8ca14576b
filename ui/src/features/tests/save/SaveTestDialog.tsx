import "./save.css";
import { type ReactNode, useEffect, useState } from "react";
import type { InsertedTest } from "../../../../../src/faces/web/suites/keep/insert-test.js";
import type { Proposal } from "../../../../../src/faces/web/suites/keep/propose.js";
import { call as ask } from "../../../api/client.js";
import { useAction, useQuery } from "../../../api/hooks.js";
import { Dialog } from "../../../kit/Dialog.js";
import { ProblemView } from "../../../kit/explanations.js";
import { useText } from "../../../text/index.js";
import { lastSuiteOf, unusedFileName } from "../file-name.js";
import type { AnsweredCall } from "../ResultActions.js";
import { SavedDialog } from "./SavedDialog.js";
import { TestForm } from "./TestForm.js";

/** Saves a call as a test: the proposal, the user's choices, and what to do next. */
export default function SaveTestDialog({ call, onClose }: { call: AnsweredCall; onClose(): void }): ReactNode {
  const text = useText().tests;
  const [proposal, setProposal] = useState<Proposal>();
  const [saved, setSaved] = useState<InsertedTest>();
  // Not a query, whose key would be a copy of a result that may be huge.
  const proposing = useAction(() => ask("keep.propose", call).then(setProposal));
  // biome-ignore lint/correctness/useExhaustiveDependencies: the dialog is made anew for each call
  useEffect(() => proposing.run(), []);
  const [{ data: about }, listing] = [useQuery("about", {}), useQuery("suites.list", {})];
  const problem = proposing.problem ?? listing.problem;
  if (saved) return <SavedDialog serverId={call.serverId} saved={saved} onClose={onClose} />;
  if (problem) {
    return (
      <Dialog title={text.saveAsTest} onClose={onClose}>
        <ProblemView problem={problem} />
      </Dialog>
    );
  }
  if (!proposal || !about || !listing.data) return null;
  const files = listing.data.filter((file) => /\.ya?ml$/i.test(file));
  const last = lastSuiteOf(about.project);
  return (
    <TestForm
      serverId={call.serverId}
      proposal={proposal}
      files={files}
      firstFile={files.find((file) => file === last.get()) ?? files[0] ?? unusedFileName(files)}
      onSaved={(placed) => {
        last.set(placed.file);
        setSaved(placed);
      }}
      onClose={onClose}
    />
  );
}
