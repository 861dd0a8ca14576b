import "./connect.css";
import { type ReactNode, useState } from "react";
import { entriesOf, isObject, type JsonObject, textAt } from "../../../../src/base/json/value.js";
import type { Finding } from "../../../../src/base/report/finding.js";
import { formatDuration, visible } from "../../../../src/base/text/escape.js";
import type { ConnectionInfo } from "../../../../src/services/client/connection.js";
import { LOG_LEVELS, type LogLevel } from "../../../../src/wire/protocol/messages.js";
import { declares, offersSkills } from "../../../../src/wire/protocol/methods.js";
import { call } from "../../api/client.js";
import { useAction, useWatch } from "../../api/hooks.js";
import { Button } from "../../kit/Button.js";
import { ExternalLink } from "../../kit/ExternalLink.js";
import { FindingList, ProblemView } from "../../kit/explanations.js";
import { JsonView } from "../../kit/JsonView.js";
import { LongText } from "../../kit/LongText.js";
import { Badge } from "../../kit/marks.js";
import { Notice } from "../../kit/notices.js";
import type { ServerView } from "../../state/servers.js";
import { useText } from "../../text/index.js";
import { useServerActions } from "./actions.js";
import { SkillList } from "./SkillList.js";
import { ActionButtons, ConnectionWarnings } from "./WhenConnected.js";

export function ServerPage({ server }: { server: ServerView }): ReactNode {
  const { connect } = useText();
  const actions = useServerActions(server);
  const { info } = server;
  return (
    <div className="pane">
      <div className="toolbar server-toolbar">
        <h2 className="grow ellipsis">{visible(textAt(info?.serverInfo, "title") || server.name)}</h2>
        <div className="row wrap">
          <ActionButtons actions={actions.available} look="quiet" />
        </div>
      </div>
      <div className="scroll">
        <div className="server-page">
          <div className="stack server-notices">
            <ProblemView problem={actions.problem ?? server.problem} />
            <ConnectionWarnings server={server} />
            {server.warnings.map((warning) => (
              <Notice key={warning} tone="warning">
                <p>{visible(warning)}</p>
              </Notice>
            ))}
          </div>
          <div className="server-column">
            <Section title={connect.connection}>
              <Facts server={server} />
            </Section>
            {info && <Declarations info={info} />}
          </div>
          {info && (
            <div className="server-column">
              <WireFindings serverId={server.id} />
              <Instructions text={info.serverInstructions} />
              {offersSkills(info.serverCapabilities, info.protocolVersion) && (
                <Section title={connect.skills}>
                  <SkillList server={server} />
                </Section>
              )}
            </div>
          )}
        </div>
      </div>
    </div>
  );
}

function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="stack" aria-label={title}>
      <h3 className="caption">{title}</h3>
      {children}
    </section>
  );
}

function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  if (!children) return null;
  return (
    <>
      <dt>{label}</dt>
      <dd>{typeof children === "string" ? <LongText text={children} length={1000} /> : children}</dd>
    </>
  );
}

function Facts({ server }: { server: ServerView }): ReactNode {
  const { connect } = useText();
  const { facts, fields } = connect;
  const { info } = server;
  const website = textAt(info?.serverInfo, "websiteUrl");
  return (
    <dl className="server-facts">
      <Fact label={facts.state}>
        <State server={server} />
      </Fact>
      <Fact label={server.isLocal ? fields.command : fields.url}>
        <code>{visible(server.address)}</code>
      </Fact>
      <Fact label={facts.name}>{textAt(info?.serverInfo, "name")}</Fact>
      <Fact label={facts.version}>{textAt(info?.serverInfo, "version")}</Fact>
      <Fact label={facts.description}>{textAt(info?.serverInfo, "description")}</Fact>
      <Fact label={facts.website}>{website && <ExternalLink href={website}>{visible(website)}</ExternalLink>}</Fact>
      <Fact label={fields.protocol}>{info?.protocolVersion}</Fact>
      <Fact label={fields.transport}>{info?.transport}</Fact>
      <Fact label={fields.auth}>{server.usesOAuth && connect.auths.oauth}</Fact>
      <Fact label={facts.logLevel}>
        {info && declares(info.serverCapabilities, "logging") && <Logging server={server} />}
      </Fact>
    </dl>
  );
}

function State({ server }: { server: ServerView }): ReactNode {
  const { connect, common } = useText();
  const [milliseconds, setMilliseconds] = useState<number>();
  const ping = useAction(async () => {
    setMilliseconds(undefined);
    setMilliseconds(await call("servers.ping", { serverId: server.id }));
  });
  if (server.state !== "connected") return common.states[server.state];
  return (
    <div className="stack">
      <div className="row wrap">
        {common.states.connected}
        <Button onClick={() => ping.run()}>{connect.ping}</Button>
        <span className="muted" role="status">
          {milliseconds !== undefined && connect.answeredIn(formatDuration(milliseconds))}
        </span>
      </div>
      {!server.doubt && <ProblemView problem={ping.problem} />}
    </div>
  );
}

function Logging({ server }: { server: ServerView }): ReactNode {
  const { connect } = useText();
  const set = useAction((level: LogLevel) => call("servers.setLogLevel", { serverId: server.id, level }));
  return (
    <div className="stack">
      <div className="row wrap">
        <select
          aria-label={connect.facts.logLevel}
          disabled={server.state !== "connected"}
          value={server.logLevel ?? ""}
          onChange={({ target }) => set.run(target.value as LogLevel)}
        >
          {server.logLevel === undefined && <option value="">{connect.levelNotSet}</option>}
          {LOG_LEVELS.map((level) => (
            <option key={level}>{level}</option>
          ))}
        </select>
        <span className="muted">{connect.logHelp}</span>
      </div>
      <ProblemView problem={set.problem} />
    </div>
  );
}

function Declarations({ info }: { info: ConnectionInfo }): ReactNode {
  const { connect } = useText();
  const { serverInfo, serverCapabilities, clientCapabilities } = info;
  return (
    <Section title={connect.capabilities}>
      <dl className="server-facts">
        <Fact label={connect.facts.server}>
          <Capabilities declared={serverCapabilities} />
        </Fact>
        <Fact label={connect.facts.client}>
          <Capabilities declared={clientCapabilities} />
        </Fact>
      </dl>
      <details className="connect-fold">
        <summary>JSON</summary>
        <JsonView value={{ serverInfo, serverCapabilities, clientCapabilities }} isBoxed />
      </details>
    </Section>
  );
}

function Instructions({ text }: { text?: string }): ReactNode {
  const { connect } = useText();
  return (
    <Section title={connect.instructions}>
      <p className={text ? "prose well" : "muted"}>
        {text ? <LongText text={text} length={1200} /> : connect.noInstructions}
      </p>
    </Section>
  );
}

function Capabilities({ declared }: { declared: JsonObject }): ReactNode {
  const { connect } = useText();
  const namesIn = (object: JsonObject): string[] =>
    entriesOf(object).flatMap(([name]) => (declares(object, name) ? [name] : []));
  const names = namesIn(declared);
  if (names.length === 0) return <span className="muted">{connect.none}</span>;
  return (
    <ul className="row wrap capabilities">
      {names.map((name) => {
        const details = declared[name];
        const parts = isObject(details) ? namesIn(details).join(", ") : "";
        return (
          <li key={name}>
            <Badge>
              <b>{visible(name)}</b>
              {visible(parts)}
            </Badge>
          </li>
        );
      })}
    </ul>
  );
}

function WireFindings({ serverId }: { serverId: string }): ReactNode {
  const { connect } = useText();
  const [findings, setFindings] = useState<Finding[]>();
  const problem = useWatch("servers.watchFindings", { serverId }, setFindings);
  return (
    <Section title={connect.findings}>
      <ProblemView problem={problem} />
      {findings?.length === 0 && <p className="muted">{connect.noFindings}</p>}
      <FindingList findings={findings ?? []} />
    </Section>
  );
}
