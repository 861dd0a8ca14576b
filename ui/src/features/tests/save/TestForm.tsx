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
import { AssertionLabel } from "./AssertionLabel.js";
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

/** Which assertions to keep, and in which file, beside the YAML that this makes. */
export function TestForm({ serverId, proposal, files, firstFile, onSaved, onClose }: TestFormProps): ReactNode {
  const { common, checks, tests: text } = useText();
  const { act, fixtures, candidates } = proposal;
  const form = useId();
  const [file, setFile] = useState(firstFile);
  const [id, setId] = useState(proposal.id);
  const [ticks, setTicks] = useState(candidates.map(({ isVolatile }) => !isVolatile));
  const assert = candidates.flatMap(({ assertion }, index) => (ticks[index] ? [assertion] : []));
  const choice = { serverId, act, fixtures, assert, file: file.trim(), id: id.trim() };
  const settled = { file: useSettled(choice.file), id: useSettled(choice.id) };
  const preview = useQuery("keep.place", assert.length > 0 ? { ...choice, ...settled, isPreview: true } : undefined);
  // The last one stays while the next is on its way, so that nothing jumps.
  const latest = useRef(preview);
  if (!preview.isLoading) latest.current = preview;
  const { data: placed, problem } = latest.current;
  const saving = useAction(() => call("keep.place", { ...choice, isPreview: false }).then(onSaved));
  const canSave = assert.length > 0 && !saving.isRunning;

  const boxes = (areVolatile: boolean): ReactNode[] =>
    candidates.flatMap(({ assertion, isVolatile = false }, index) =>
      isVolatile === areVolatile ? (
        <Checkbox
          key={index}
          label={<AssertionLabel assertion={assertion} />}
          checked={ticks[index]}
          onChange={({ target }) => setTicks(ticks.with(index, target.checked))}
        />
      ) : (
        []
      ),
    );
  const warnings = [
    ...(placed?.mismatches.map((mismatch) => wordsFor(mismatch, text)) ?? []),
    ...(proposal.lacksFixture ? [text.lacksFixture] : []),
  ];
  const notes = [...proposal.variables.map(({ name, key }) => text.setVariable(name, key)), ...(placed?.notes ?? [])];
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
          {assert.length === 0 && (
            <Notice tone="error" role="alert">
              {text.tickOne}
            </Notice>
          )}
          {warnings.length > 0 && (
            <Notice tone="warning" role="status">
              {paragraphs(warnings)}
            </Notice>
          )}
          {notes.length > 0 && <Notice tone="note">{paragraphs(notes)}</Notice>}
        </div>
        <div className="stack">
          <fieldset>
            <legend>{text.assertions}</legend>
            {boxes(false)}
          </fieldset>
          {candidates.some(({ isVolatile }) => isVolatile) && (
            <fieldset>
              <legend>{text.volatile}</legend>
              {boxes(true)}
            </fieldset>
          )}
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
