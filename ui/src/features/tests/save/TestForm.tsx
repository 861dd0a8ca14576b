import { type ReactNode, useId, useRef, useState } from "react";
import { visible } from "../../../../../src/base/text/escape.js";
import type { InsertedTest } from "../../../../../src/faces/web/suites/keep/insert-test.js";
import type { Mismatch } from "../../../../../src/faces/web/suites/keep/mismatches.js";
import type { Proposal } from "../../../../../src/faces/web/suites/keep/propose.js";
import { call } from "../../../api/client.js";
import { useAction, useQuery } from "../../../api/hooks.js";
import { Button } from "../../../kit/Button.js";
import { Dialog } from "../../../kit/Dialog.js";
import { ProblemView } from "../../../kit/explanations.js";
import { Checkbox, CodeField } from "../../../kit/inputs.js";
import { isRunKey } from "../../../kit/keys.js";
import { LongText } from "../../../kit/LongText.js";
import { Notice } from "../../../kit/notices.js";
import { type Text, useText } from "../../../text/index.js";
import { useAssertions } from "./use-assertions.js";
import { useSettled } from "./use-settled.js";

interface TestFormProps {
  serverId: string;
  proposal: Proposal;
  /** The project's YAML suites. */
  files: string[];
  firstFile: string;
  onSaved(placed: InsertedTest): void;
  onClose(): void;
}

/** Which values to compare, and in which file, beside the YAML that this makes. */
export function TestForm({ serverId, proposal, files, firstFile, onSaved, onClose }: TestFormProps): ReactNode {
  const { common, checks, tests: text } = useText();
  const { fixtures } = proposal;
  const form = useId();
  const [file, setFile] = useState(firstFile);
  const [id, setId] = useState(proposal.id);
  const { assert, choices } = useAssertions(proposal);
  const [isChained, setChained] = useState(proposal.chain?.isCertain ?? false);
  const chain = isChained ? proposal.chain : undefined;
  const { act, variables } = chain ?? proposal;
  const choice = { serverId, act, fixtures, assert, producers: chain?.producers, file: file.trim(), id: id.trim() };
  const settled = { file: useSettled(choice.file), id: useSettled(choice.id) };
  const preview = useQuery("keep.place", { ...choice, ...settled, isPreview: true });
  // The last one stays while the next is on its way, so that nothing jumps.
  const latest = useRef(preview);
  if (!preview.isLoading) latest.current = preview;
  const { data: placed, problem } = latest.current;
  const saving = useAction(() => call("keep.place", { ...choice, isPreview: false }).then(onSaved));
  const canSave = !saving.isRunning;

  const warnings = [
    ...(placed?.mismatches.map((mismatch) => wordsFor(mismatch, text)) ?? []),
    ...proposal.omissions.map((omission) => `${text.partly} ${text.omissions[omission]}`),
    ...(proposal.lacksFixture ? [text.lacksFixture] : []),
  ];
  const notes = [...variables.map(({ name, key }) => text.setVariable(name, key)), ...(placed?.notes ?? [])];
  return (
    <Dialog
      title={text.saveAsTest}
      isWide
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>{common.cancel}</Button>
          <Button look="primary" type="submit" form={form} disabled={!canSave}>
            {checks.save}
          </Button>
        </>
      }
    >
      <form
        id={form}
        className="save-test"
        onKeyDown={(event) => {
          if (!isRunKey(event)) return;
          // Otherwise the view behind would treat the key as another call.
          event.stopPropagation();
          event.preventDefault();
          if (canSave) saving.run();
        }}
        onSubmit={(event) => {
          event.preventDefault();
          saving.run();
        }}
      >
        <CodeField
          label={checks.file}
          hint={placed ? (placed.isNewFile ? text.newFile : text.oldFile) : checks.fileHint}
          list={`${form}-files`}
          value={file}
          onChange={setFile}
        />
        <CodeField
          label={text.id}
          hint={placed && !preview.isLoading && placed.id !== settled.id && text.idTaken(placed.id)}
          data-autofocus
          value={id}
          onChange={setId}
        />
        <datalist id={`${form}-files`}>
          {files.map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
        <div className="stack save-notes">
          <ProblemView problem={saving.problem ?? problem} />
          {warnings.length > 0 && (
            <Notice tone="warning" role="status">
              {paragraphs(warnings)}
            </Notice>
          )}
          {notes.length > 0 && <Notice tone="note">{paragraphs(notes)}</Notice>}
        </div>
        <div className="stack">
          {proposal.chain && (
            <Checkbox
              label={visible(
                text.withProducers(proposal.chain.producers.map(({ act }) => String(act.tool)).join(", ")),
              )}
              checked={isChained}
              onChange={({ target }) => setChained(target.checked)}
            />
          )}
          {proposal.omissions.length === 0 && <p className="muted">{text.whole}</p>}
          {choices}
        </div>
        <figure>
          <figcaption>{text.preview}</figcaption>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do */}
          <pre className="well" tabIndex={0}>
            <LongText key={placed?.added} text={placed?.added.trimEnd() ?? ""} />
          </pre>
        </figure>
      </form>
    </Dialog>
  );
}

function wordsFor(mismatch: Mismatch, text: Text["tests"]): string {
  if (mismatch.kind !== "server") return mismatch.kind === "client" ? text.otherClient : text.notAllowed;
  return mismatch.server === undefined ? text.unknownServer : text.otherServer(mismatch.server);
}

function paragraphs(texts: string[]): ReactNode {
  return texts.map((each) => <p key={each}>{visible(each)}</p>);
}
