import { Globe, KeyRound, Play, SquareTerminal, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Redactor } from "../../../../src/base/secrets/redact.js";
import { visible } from "../../../../src/base/text/escape.js";
import { differencesOf } from "../../../../src/faces/web/servers/differences.js";
import { BLANK_FORM } from "../../../../src/faces/web/servers/form.js";
import { call } from "../../api/client.js";
import { useAction, useQuery } from "../../api/hooks.js";
import { Button, IconButton } from "../../kit/Button.js";
import { isWebUrl } from "../../kit/ExternalLink.js";
import { ProblemView } from "../../kit/explanations.js";
import { matcherFor, SearchBox } from "../../kit/inputs.js";
import { Notice } from "../../kit/notices.js";
import { useCommands } from "../../state/commands.js";
import { FIRST_VIEW, go } from "../../state/route.js";
import { useText } from "../../text/index.js";
import { addressOf, forgetVisit, useVisits, type Visit } from "./history.js";

const DEMO = { ...BLANK_FORM, command: "mcp-workbench-demo" };
const MOST_UNSEARCHED = 8;
const redactor = new Redactor();

function show(server: string): void {
  go({ view: FIRST_VIEW, server });
}

export function DemoServer(): ReactNode {
  const { connect, common } = useText();
  const start = useAction(() => call("servers.connect", { form: DEMO }, { onEvent: show }));
  useCommands(() => [{ title: connect.demo, group: common.groups.action, run: start.run }]);
  return (
    <section className="stack">
      <h3 className="caption">{connect.demoTitle}</h3>
      <p className="muted">{connect.demoHelp}</p>
      <div>
        <Button icon={Play} disabled={start.isRunning} onClick={() => start.run()}>
          {connect.demo}
        </Button>
      </div>
      <ProblemView problem={start.problem} />
    </section>
  );
}

/** Choosing one fills the form, where a credential that was not kept can be added. */
export function RecentServers({ onPick }: { onPick(visit: Visit): void }): ReactNode {
  const { connect } = useText();
  const visits = useVisits();
  if (visits.length === 0) return null;
  return (
    <section className="stack">
      <h3 className="caption">{connect.recent}</h3>
      <ul className="shortcut-list" aria-label={connect.recent}>
        {visits.map((visit, at) => {
          const address = addressOf(visit.form);
          const alike = visits.map(({ form }) => form).filter((form) => addressOf(form) === address);
          const difference = differencesOf(alike, redactor)[alike.indexOf(visit.form)];
          return (
            <li key={at} className="row">
              <button type="button" className="shortcut" title={address} onClick={() => onPick(visit)}>
                {visit.form.kind === "url" ? <Globe /> : <SquareTerminal />}
                <span className="grow stack recent-server">
                  <code className="ellipsis">{visible(address)}</code>
                  {difference && <small className="mono muted ellipsis">{visible(difference)}</small>}
                </span>
                {visit.remembers && <KeyRound role="img" aria-label={connect.remembered} />}
              </button>
              <IconButton
                icon={X}
                label={connect.forget(`${address} ${difference}`.trim())}
                onClick={() => forgetVisit(visit)}
              />
            </li>
          );
        })}
      </ul>
    </section>
  );
}

/** A click runs a command from a file that someone else may have written, so the whole of it is shown. */
export function ConfiguredServers(): ReactNode {
  const { connect, common } = useText();
  const { data, problem } = useQuery("servers.configured", {});
  const [query, setQuery] = useState("");
  const add = useAction(async (id: string) => show(await call("servers.addConfigured", { id })));
  const { servers = [], broken = [] } = data ?? {};
  const matches = matcherFor(query);
  const found = servers.filter(({ name, host, address }) => matches(`${name} ${host} ${address ?? ""}`));
  return (
    <section className="stack">
      <h3 className="caption">{connect.configured}</h3>
      {servers.length > MOST_UNSEARCHED && <SearchBox label={connect.search} value={query} onChange={setQuery} />}
      <ProblemView problem={problem ?? add.problem} />
      {data && found.length === 0 && <p className="muted">{query ? common.noMatch : connect.noneConfigured}</p>}
      <ul className="shortcut-list" aria-label={connect.configured}>
        {found.map(({ id, name, host, file, address, fault }) => (
          <li key={id}>
            <button type="button" className="shortcut" title={file} onClick={() => add.isRunning || add.run(id)}>
              {address === undefined ? <TriangleAlert /> : isWebUrl(address) ? <Globe /> : <SquareTerminal />}
              <span className="grow">
                <span className="row">
                  <strong className="grow ellipsis">{visible(name)}</strong>
                  <small className="muted">{host}</small>
                </span>
                {address === undefined ? (
                  <small className="prose toned" data-tone="warning">
                    {visible(fault ?? "")}
                  </small>
                ) : (
                  <code className="prose muted">{visible(address)}</code>
                )}
              </span>
            </button>
          </li>
        ))}
      </ul>
      {broken.map((sentence) => (
        <Notice key={sentence} tone="warning">
          <p>{visible(sentence)}</p>
        </Notice>
      ))}
    </section>
  );
}
