import { KeyRound } from "lucide-react";
import { type ReactNode, type RefObject, useEffect, useId, useRef } from "react";
import type { ProblemData } from "../../../../src/base/report/problem.js";
import { withoutStrayCredentials } from "../../../../src/faces/web/servers/fill-form.js";
import { type ConnectForm, originOf } from "../../../../src/faces/web/servers/form.js";
import { Button } from "../../kit/Button.js";
import { ProblemView } from "../../kit/explanations.js";
import { Checkbox, Segments } from "../../kit/inputs.js";
import { isRunKey } from "../../kit/keys.js";
import { Spinner } from "../../kit/marks.js";
import { go, linkTo } from "../../state/route.js";
import { useText } from "../../text/index.js";
import { TextField } from "./fields.js";
import { addressOf, useVisits, type Visit } from "./history.js";
import { AuthFields, HostFields, ProcessFields, ProtocolFields, StartFields } from "./sections.js";
import { useConnecting } from "./useConnecting.js";

interface ServerFormProps {
  title: string;
  editedId?: string;
  visit: Visit;
  /** The field of the command or URL. */
  address: RefObject<HTMLInputElement | null>;
  onChange(visit: Visit): void;
  onConnected?(): void;
}

const EXAMPLES = { command: "node server.js", url: "http://localhost:3000/mcp" };

export function ServerForm({ title, editedId, visit, address, onChange, onConnected }: ServerFormProps): ReactNode {
  const { connect, common } = useText();
  const { form, remembers, original } = visit;
  const { start, cancel, isRunning, server, problem } = useConnecting(editedId, () => onConnected?.());
  const [visits, suggestions] = [useVisits().filter((each) => each.form.kind === form.kind), useId()];
  useEffect(() => address.current?.focus(), [address]);

  const change = (fields: Partial<ConnectForm>): void => {
    const changed = { ...form, ...fields };
    // They are emptied once, so that the same token can be typed again on purpose.
    const hasLeft = original && originOf(changed) !== originOf(original);
    onChange(hasLeft ? { remembers, form: withoutStrayCredentials(changed, original) } : { ...visit, form: changed });
  };
  const changeAddress = ({ [form.kind]: typed = "" }: Partial<ConnectForm>): void => {
    // A suggestion is inserted all at once. A typed address may match a known one only in passing.
    const isWhole = Math.abs(typed.length - addressOf(form).length) > 1;
    const [known, another] = isWhole && !editedId ? visits.filter((each) => addressOf(each.form) === typed) : [];
    // It must not undo a folder or a variable that was typed first, or choose among servers of one address.
    const isBlank = form.cwd === "" && form.env.flat().join("") === "";
    if (known && !another && isBlank) onChange({ ...known, original: known.form });
    else if (form.kind === "command" && /^https?:\/\//i.test(typed)) change({ kind: "url", url: typed, command: "" });
    else change({ [form.kind]: typed });
  };
  const submit = (): void => void (isRunning || start(visit));
  const signIn = (): void => {
    change({ auth: "oauth" });
    start({ remembers, form: { ...form, auth: "oauth" } });
  };
  const props = { form, change };

  return (
    <form
      className="stack connect-form"
      aria-label={title}
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
      onKeyDown={(event) => {
        if (!isRunKey(event)) return;
        event.preventDefault();
        submit();
      }}
    >
      <div className="row wrap">
        <h2 className="grow">{title}</h2>
        <Segments
          label={connect.fields.kind}
          choices={connect.kinds}
          value={form.kind}
          onChange={(kind) => change({ kind })}
        />
      </div>
      <div className="connect-address">
        <TextField
          form={form}
          change={changeAddress}
          name={form.kind}
          ref={address}
          list={suggestions}
          placeholder={EXAMPLES[form.kind]}
          hint={connect.hints[form.kind]}
        />
        <datalist id={suggestions}>
          {[...new Set(visits.map((each) => addressOf(each.form)))].map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
      </div>
      {form.kind === "url" && <StartFields {...props} />}
      {form.kind === "url" ? <AuthFields {...props} /> : <ProcessFields {...props} />}
      <ProtocolFields {...props} />
      <HostFields {...props} />
      <div className="row wrap connect-actions">
        <Button type="submit" look="primary" aria-disabled={isRunning}>
          {editedId ? common.reconnect : connect.connect}
        </Button>
        {(isRunning || editedId) && (
          <Button onClick={() => (isRunning ? cancel() : go({ view: "server", server: editedId }))}>
            {common.cancel}
          </Button>
        )}
        {isRunning && <Spinner />}
        <span className="grow" />
        <Checkbox
          label={connect.remember[form.kind]}
          checked={remembers}
          onChange={({ target }) => onChange({ ...visit, remembers: target.checked })}
        />
      </div>
      <Failure problem={problem ?? (server?.isLocal === (form.kind === "command") ? server.problem : undefined)}>
        {!problem && server && (
          <div className="row wrap">
            {server.problem?.code === "auth" && form.kind === "url" && form.auth === "none" && (
              <Button icon={KeyRound} onClick={signIn}>
                {connect.useOAuth}
              </Button>
            )}
            <a href={linkTo({ view: "protocol", server: server.id })}>{connect.showLog}</a>
          </div>
        )}
      </Failure>
    </form>
  );
}

/** Scrolls into view, since the form may be taller than the window. */
function Failure({ problem, children }: { problem?: ProblemData; children: ReactNode }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const message = problem?.message;
  useEffect(() => {
    if (message) element.current?.scrollIntoView({ block: "nearest" });
  }, [message]);
  return (
    <div ref={element} className="connect-outcome">
      <ProblemView problem={problem}>{children}</ProblemView>
    </div>
  );
}
