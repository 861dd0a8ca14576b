import { Eraser, Play } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { isObject, type Json } from "../../../../src/base/json/value.js";
import { visible } from "../../../../src/base/text/escape.js";
import type { CallKind } from "../../../../src/faces/web/explore/call.js";
import { call } from "../../api/client.js";
import { useAction } from "../../api/hooks.js";
import { Button, IconButton } from "../../kit/Button.js";
import { ProblemView } from "../../kit/explanations.js";
import { JsonView } from "../../kit/JsonView.js";
import { isRunKey, MODIFIER } from "../../kit/keys.js";
import { LongText } from "../../kit/LongText.js";
import { Notice } from "../../kit/notices.js";
import { Split } from "../../kit/Split.js";
import { useCommands } from "../../state/commands.js";
import { useServers } from "../../state/servers.js";
import { useStore } from "../../state/store.js";
import { useText } from "../../text/index.js";
import { wholeNumberIn } from "../reports/choices.js";
import { pickedCall, runCall, shownCall, timeoutTextOf } from "./calls.js";
import type { DetailProps } from "./Explorer.js";
import type { Suggestions } from "./form/context.js";
import { draftOf, type Reading, readWhole } from "./form/draft.js";
import { SchemaForm, useMode } from "./form/SchemaForm.js";
import { useCheck, useValidation } from "./form/Validation.js";
import { ItemName } from "./ItemName.js";
import { useDraft } from "./memory/drafts.js";
import { fillable, isForeign } from "./memory/parameter-list.js";
import { sourceOf, useParameters } from "./memory/parameters.js";
import { withoutMasked } from "./memory/secrets.js";
import { usePrefill } from "./prefill.js";
import { ResultPane } from "./result/ResultPane.js";
import { Scrolling } from "./Scrolling.js";

interface RequestProps extends DetailProps {
  kind: CallKind;
  /** Of the arguments or variables. A fixed resource has none. */
  schema?: Json;
  badges?: ReactNode;
  /** Shown above the fields, beside the button that sends them, and below it, for the value that they now have. */
  above?(value: Json | undefined): ReactNode;
  actions?(value: Json | undefined): ReactNode;
  below?(value: Json | undefined): ReactNode;
}

/** An entry's form, beside its result. */
export function Request({
  server,
  entry,
  calls,
  back,
  kind,
  schema,
  badges,
  above,
  actions,
  below,
}: RequestProps): ReactNode {
  const { common, explore, checks } = useText();
  const { item, twin, title, description, definition } = entry;
  const [parameters, servers, timeout] = [useParameters(), useServers(), useStore(timeoutTextOf(server))];
  const isTimeoutFaulty = wholeNumberIn(timeout).isFaulty;
  const stored = parameters.toReversed().map((each) => ({
    ...each,
    source: isForeign(each, server.identity) ? sourceOf(each, servers) || explore.parameters.foreign : undefined,
  }));
  const editing = useDraft(server, [kind, item, twin], schema ?? true, fillable(parameters, server.identity));
  const fill = (input: Json): void => editing.onChange(draftOf(withoutMasked(input) ?? {}), true);
  usePrefill(server.id, kind === "tools" ? item : undefined, fill);
  const [mode, modeSwitch] = useMode(editing, schema === undefined ? explore.form.plainModes : explore.form.modes);
  const reading: Reading = schema === undefined ? {} : readWhole(editing.draft);
  const check = useCheck(schema ?? true, reading.value);
  const validation = useValidation(reading, check, editing.isEdited);
  const shown = shownCall(calls ?? [], useStore(pickedCall), kind, item);
  const sending = useAction(() => runCall(server, { kind, item, input: reading.value, schema }));
  const isRunning = sending.isRunning || shown?.state === "running";
  const canRun = !isRunning && reading.fault === undefined && !isTimeoutFaulty && server.state === "connected";
  const run = (): void => void (canRun && sending.run());
  useRunKey(run);
  useCommands(() =>
    [
      { title: `${explore[kind].run}: ${item}`, run },
      ...(editing.isEdited ? [{ title: explore.form.reset, run: editing.reset }] : []),
    ].map((command) => ({ ...command, group: common.groups.action })),
  );
  const suggest =
    kind === "tools"
      ? undefined
      : (name: string, value: string): Promise<Suggestions> => {
          const others = isObject(reading.value) ? reading.value : {};
          return call("forms.complete", { serverId: server.id, kind, item, argument: { name, value }, others });
        };
  return (
    <Split name="request" initial={0.44} stackBelow={640}>
      <form
        className="pane request"
        aria-label={visible(item)}
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          run();
        }}
      >
        <div className="toolbar">
          {back}
          <h2 className="grow row">
            <ItemName item={item} kind={kind} />
          </h2>
          {schema !== undefined && (
            <IconButton icon={Eraser} label={explore.form.reset} disabled={!editing.isEdited} onClick={editing.reset} />
          )}
          {modeSwitch}
        </div>
        {mode === "schema" ? (
          <Scrolling label={explore.form.modes.schema} className="padded">
            <JsonView value={definition} />
          </Scrolling>
        ) : (
          <div className="scroll request-body">
            <div className="stack padded">
              <div className="stack about">
                <div className="row wrap">
                  {title && <strong className="prose">{visible(title)}</strong>}
                  {badges}
                </div>
                {description && (
                  <p className="prose muted">
                    <LongText text={description} length={600} />
                  </p>
                )}
              </div>
              {entry.hasTwin && <Notice tone="warning">{explore.twinHelp}</Notice>}
              {above?.(reading.value)}
              {schema !== undefined && (
                <SchemaForm
                  schema={schema}
                  isJson={mode === "json"}
                  violations={check?.violations}
                  draft={editing.draft}
                  onChange={editing.onChange}
                  autoNames={editing.autoNames}
                  stored={stored}
                  suggest={suggest}
                />
              )}
            </div>
            <div className="row wrap request-actions">
              <Button
                type="submit"
                look="primary"
                icon={Play}
                aria-disabled={!canRun}
                aria-keyshortcuts="Control+Enter Meta+Enter"
              >
                {explore[kind].run}
              </Button>
              <kbd className="muted wide-only">{MODIFIER} ↵</kbd>
              {actions?.(reading.value)}
              <input
                className="call-timeout"
                aria-label={explore.form.timeout}
                placeholder={explore.form.timeout}
                title={explore.form.timeoutHelp}
                inputMode="numeric"
                aria-invalid={isTimeoutFaulty}
                value={timeout}
                onChange={({ target }) => timeoutTextOf(server).set(target.value)}
              />
              {validation.count}
            </div>
            <div className="stack request-notes">
              <ProblemView problem={sending.problem} />
              {isTimeoutFaulty && (
                <Notice tone="error" role="alert">{`${explore.form.timeout}: ${checks.wholeNumber}`}</Notice>
              )}
              {below?.(reading.value)}
              {validation.notes}
            </div>
          </div>
        )}
      </form>
      <ResultPane server={server} row={shown} isKnown={calls !== undefined} onEdit={fill} />
    </Split>
  );
}

/** The key works from the list and the result too, but not from a dialog or the docked log, which have their own. */
function useRunKey(run: () => void): void {
  const latest = useRef(run);
  latest.current = run;
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const { target } = event;
      const isHere = target === document.body || (target instanceof Element && target.closest(".explorer, header"));
      if (!isRunKey(event) || !isHere || event.repeat || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      latest.current();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}
