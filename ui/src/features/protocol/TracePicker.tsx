import { FileClock, Upload } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { visible } from "../../../../src/base/text/escape.js";
import { useQuery } from "../../api/hooks.js";
import { Button } from "../../kit/Button.js";
import { ProblemView } from "../../kit/explanations.js";
import { Field } from "../../kit/inputs.js";
import { go, linkTo } from "../../state/route.js";
import { useLanguage, useText } from "../../text/index.js";
import { formatBytes } from "./wording.js";

const MOST_LISTED = 30;

interface PickerProps {
  onFile(file: File): void;
  /** After any choice. */
  onChosen?(): void;
}

/** The ways to open a trace: one that was found in the project, a path, or a file of the browser's. */
export function TracePicker({ onFile, onChosen }: PickerProps): ReactNode {
  const [words, language] = [useText().protocol.traces, useLanguage()];
  const { data: found, problem } = useQuery("traces.list", {});
  const [path, setPath] = useState("");
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <>
      <ProblemView problem={problem} />
      {found?.length === 0 && <p className="muted">{words.noneFound}</p>}
      {found && found.length > 0 && (
        <ul className="trace-files" aria-label={words.found}>
          {found.slice(0, MOST_LISTED).map(({ name, bytes, changedAt }) => (
            <li key={name}>
              <a className="row" href={linkTo({ view: "protocol", item: name })} onClick={onChosen}>
                <FileClock />
                <span className="grow mono ellipsis">{visible(name)}</span>
                <small>
                  {formatBytes(bytes)} ·{" "}
                  {new Date(changedAt).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" })}
                </small>
              </a>
            </li>
          ))}
        </ul>
      )}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          go({ view: "protocol", item: path.trim() });
          onChosen?.();
        }}
      >
        <Field label={words.path} hint={words.pathHint}>
          {(control) => (
            <div className="row">
              <input
                {...control}
                className="grow mono"
                data-autofocus
                spellCheck={false}
                placeholder="trace.ndjson"
                value={path}
                onChange={({ target }) => setPath(target.value)}
              />
              <Button type="submit" disabled={path.trim() === ""}>
                {words.openPath}
              </Button>
            </div>
          )}
        </Field>
      </form>
      <div className="row wrap">
        <Button icon={Upload} onClick={() => chooser.current?.click()}>
          {words.choose}
        </Button>
        <span className="muted">{words.orDrop}</span>
        <input
          ref={chooser}
          type="file"
          hidden
          onChange={({ target }) => {
            const [file] = target.files ?? [];
            target.value = "";
            if (!file) return;
            onFile(file);
            onChosen?.();
          }}
        />
      </div>
    </>
  );
}
