import { type ReactNode, useState } from "react";
import type { TestRequest } from "../../../../src/faces/web/suites/run-tests.js";
import { Checkbox } from "../../kit/inputs.js";
import { labelOf, type ServerView } from "../../state/servers.js";
import { useText } from "../../text/index.js";
import { useChoices, wholeNumberIn } from "../reports/choices.js";

const DEFAULTS = { tags: "", ids: "", timeout: "", bail: false, usesServer: false };

export interface RunChoices {
  typed: typeof DEFAULTS;
  choose(changed: Partial<typeof DEFAULTS>): void;
  /** Asked for anew for each run, since it overwrites what the tests compare with. */
  setUpdating(isUpdating: boolean): void;
  /** How many differ from their defaults. */
  count: number;
  isFaulty: boolean;
  request: Omit<TestRequest, "scope" | "drafts">;
}

export function useRunChoices(server: ServerView | undefined): RunChoices {
  const [typed, choose] = useChoices("tests", DEFAULTS);
  const [updateSnapshots, setUpdating] = useState(false);
  const { value: timeoutMs, isFaulty } = wholeNumberIn(typed.timeout);
  const request = {
    tags: listIn(typed.tags),
    ids: listIn(typed.ids),
    timeoutMs,
    bail: typed.bail,
    updateSnapshots,
    serverId: typed.usesServer ? server?.id : undefined,
  };
  return { typed, choose, setUpdating, count: Object.values(request).filter(Boolean).length, isFaulty, request };
}

/** The flags of `run` that matter while tests are being written. */
export function RunOptions({ choices, server }: { choices: RunChoices; server?: ServerView }): ReactNode {
  const { tests: text, checks } = useText();
  const { typed, choose, setUpdating, isFaulty, request } = choices;
  const box = (key: "bail" | "usesServer", label: string): ReactNode => (
    <Checkbox label={label} checked={typed[key]} onChange={({ target }) => choose({ [key]: target.checked })} />
  );
  return (
    <fieldset className="toolbar run-options" aria-label={text.options}>
      {(["tags", "ids", "timeout"] as const).map((key) => (
        <label key={key} className="row">
          <span className="muted">{text.fields[key]}</span>
          <input
            name={key}
            spellCheck={false}
            placeholder={key === "timeout" ? undefined : "a, b"}
            aria-invalid={key === "timeout" && isFaulty}
            value={typed[key]}
            onChange={({ target }) => choose({ [key]: target.value })}
          />
        </label>
      ))}
      {isFaulty && (
        <span className="toned" data-tone="error" role="alert">
          {checks.wholeNumber}
        </span>
      )}
      {box("bail", text.bail)}
      <Checkbox
        label={text.updateSnapshots}
        checked={request.updateSnapshots}
        onChange={({ target }) => setUpdating(target.checked)}
      />
      {server && box("usesServer", text.againstServer(labelOf(server)))}
    </fieldset>
  );
}

function listIn(text: string): string[] | undefined {
  const items = text.split(",").flatMap((item) => item.trim() || []);
  return items.length > 0 ? items : undefined;
}
