import { type ReactNode, useState } from "react";
import { type JsonObject, textAt } from "../../../../src/base/json/value.js";
import { visible } from "../../../../src/base/text/escape.js";
import { groupBy } from "../../../../src/base/util/group-by.js";
import { claimsDestructive, claimsReadOnly } from "../../../../src/wire/protocol/annotations.js";
import { Button } from "../../kit/Button.js";
import { Dialog } from "../../kit/Dialog.js";
import { Checkbox, matcherFor, SearchBox } from "../../kit/inputs.js";
import { Badge } from "../../kit/marks.js";
import { useText } from "../../text/index.js";

interface AllowedToolsProps {
  /** What an allowed tool is in for. */
  help: string;
  tools: JsonObject[];
  allowed: string[];
  onChange(allowed: string[]): void;
  onClose(): void;
}

/** A name that reads as a glob would allow other tools too. */
export function canBeAllowed(name: string): boolean {
  return !/[*?]/.test(name);
}

/** Lets the user choose which tools the check may call. A server's hints are shown, but select nothing. */
export function AllowedTools({ help, tools, allowed, onChange, onClose }: AllowedToolsProps): ReactNode {
  const { common, checks: text } = useText();
  const [query, setQuery] = useState("");
  const matches = matcherFor(query);
  // A faulty server may list a name twice, and a call names the tool and not one of its listings.
  const rows = [...groupBy(tools, (tool) => textAt(tool, "name") ?? "")]
    .filter(([name]) => name !== "" && matches(name))
    .map(([name, all]) => ({
      name,
      isReadOnly: all.every(claimsReadOnly),
      isDestructive: all.some(claimsDestructive),
    }));
  const readOnly = rows.filter(({ name, isReadOnly }) => isReadOnly && canBeAllowed(name)).map(({ name }) => name);
  const ticked = new Set(allowed);
  return (
    <Dialog
      title={text.allowTitle}
      onClose={onClose}
      actions={
        <>
          <Button disabled={readOnly.length === 0} onClick={() => onChange([...new Set([...allowed, ...readOnly])])}>
            {text.allowReadOnly}
          </Button>
          <Button disabled={allowed.length === 0} onClick={() => onChange([])}>
            {text.allowNone}
          </Button>
          <Button look="primary" onClick={onClose}>
            {text.done}
          </Button>
        </>
      }
    >
      <p className="muted">{help}</p>
      <div className="row">
        <SearchBox label={text.filter} value={query} onChange={setQuery} data-autofocus />
      </div>
      {rows.length === 0 && <p className="muted">{tools.length > 0 ? common.noMatch : text.lint.noTools}</p>}
      <ul className="allowed-tools">
        {rows.map(({ name, isReadOnly, isDestructive }) => (
          <li key={name} className="row">
            <Checkbox
              label={<code className="ellipsis">{visible(name)}</code>}
              checked={ticked.has(name)}
              disabled={!canBeAllowed(name)}
              onChange={({ target }) =>
                onChange(target.checked ? [...allowed, name] : allowed.filter((other) => other !== name))
              }
            />
            {!canBeAllowed(name) && <Badge>{text.readsAsGlob}</Badge>}
            {isReadOnly && <Badge>{text.claimsReadOnly}</Badge>}
            {isDestructive && <Badge tone="warning">{text.destructive}</Badge>}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
