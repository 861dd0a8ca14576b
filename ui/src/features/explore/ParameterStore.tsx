import { Plus, Trash2, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { parseJsonAsTyped } from "../../../../src/base/json/codec.js";
import type { Json } from "../../../../src/base/json/value.js";
import { showValue } from "../../../../src/base/schema/model/violation.js";
import { visible } from "../../../../src/base/text/escape.js";
import { IconButton } from "../../kit/Button.js";
import { Badge } from "../../kit/marks.js";
import { Empty, Notice } from "../../kit/notices.js";
import { type ServerView, useServers } from "../../state/servers.js";
import { useText } from "../../text/index.js";
import { canBeStored, isForeign } from "./memory/parameter-list.js";
import { forget, remember, sourceOf, useParameters } from "./memory/parameters.js";

export function ParameterStore({ server }: { server: ServerView }): ReactNode {
  const words = useText().explore.parameters;
  const [parameters, servers] = [useParameters(), useServers()];
  return (
    <>
      <div className="toolbar">
        <h3 className="grow caption">{words.title}</h3>
        <IconButton icon={Trash2} label={words.clear} disabled={parameters.length === 0} onClick={() => forget()} />
      </div>
      <NewParameter server={server} />
      {parameters.length === 0 ? (
        <Empty title={words.none} help={words.noneHelp} />
      ) : (
        <ul className="scroll parameters">
          {parameters.toReversed().map((parameter, at) => {
            const [name, value] = [visible(parameter.name), visible(showValue(parameter.value))];
            return (
              <li key={at} className="row">
                <code className="grow ellipsis" title={`${name} = ${value}`}>
                  {name} <span className="muted">{value}</span>
                </code>
                {isForeign(parameter, server.identity) && (
                  <Badge title={visible(sourceOf(parameter, servers))}>{words.foreign}</Badge>
                )}
                <IconButton icon={X} label={words.remove(name)} onClick={() => forget(parameter)} />
              </li>
            );
          })}
        </ul>
      )}
    </>
  );
}

function NewParameter({ server }: { server: ServerView }): ReactNode {
  const words = useText().explore.parameters;
  const [typed, setTyped] = useState({ name: "", value: "", isRefused: false });
  const name = typed.name.trim();
  const add = (): void => {
    const value = typedValue(typed.value);
    if (!canBeStored(name, value)) return void setTyped({ ...typed, isRefused: true });
    remember({ server, values: { [name]: value } });
    setTyped({ name: "", value: "", isRefused: false });
  };
  return (
    <>
      <form
        className="row new-parameter"
        onSubmit={(event) => {
          event.preventDefault();
          add();
        }}
      >
        {(["name", "value"] as const).map((part) => (
          <input
            key={part}
            className="grow mono"
            aria-label={words.fields[part]}
            placeholder={words.placeholders[part]}
            spellCheck={false}
            autoComplete="off"
            value={typed[part]}
            onChange={({ target }) => setTyped({ ...typed, [part]: target.value, isRefused: false })}
          />
        ))}
        <IconButton type="submit" icon={Plus} label={words.add} disabled={name === "" || typed.value === ""} />
      </form>
      {typed.isRefused && (
        <Notice tone="warning" role="alert">
          {words.refused}
        </Notice>
      )}
    </>
  );
}

/** An object or a list is JSON. All else stays text, which each field reads by its own type. */
function typedValue(text: string): Json {
  try {
    return /^\s*[[{]/.test(text) ? parseJsonAsTyped(text) : text;
  } catch {
    return text;
  }
}
