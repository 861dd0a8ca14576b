import "./connect.css";
import { Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { visible } from "../../../../src/base/text/escape.js";
import { Button } from "../../kit/Button.js";
import { ProblemView } from "../../kit/explanations.js";
import { Spinner } from "../../kit/marks.js";
import { Empty, Notice } from "../../kit/notices.js";
import type { ServerView } from "../../state/servers.js";
import { useText } from "../../text/index.js";
import { type ServerAction, type ServerActions, useServerActions } from "./actions.js";

/** Shows its children once the server has been connected, and keeps them, under a banner, when the connection ends. */
export function WhenConnected({ server, children }: { server: ServerView; children: ReactNode }): ReactNode {
  const actions = useServerActions(server);
  if (!server.info) return <NeverConnected server={server} actions={actions} />;
  return (
    <>
      <div className="connection-banners">
        <ProblemView problem={actions.problem} />
        <Interruption server={server} actions={actions} />
        <ConnectionWarnings server={server} />
      </div>
      {children}
    </>
  );
}

export function ActionButtons({ actions, look }: { actions: ServerAction[]; look?: "quiet" }): ReactNode {
  return actions.map(({ title, icon, run }) => (
    <Button key={title} icon={icon} look={look} onClick={run}>
      {title}
    </Button>
  ));
}

/** What is wrong with a connection that is still open. */
export function ConnectionWarnings({ server: { doubt, subscriptionProblem } }: { server: ServerView }): ReactNode {
  const { connect } = useText();
  return (
    <>
      {doubt && (
        <Notice tone="warning" role="status">
          <p>
            <strong>{connect.doubt}</strong> {visible(doubt.message)} <span className="muted">{doubt.help}</span>
          </p>
        </Notice>
      )}
      {subscriptionProblem && (
        <Notice tone="warning" role="status">
          <p>
            <strong>{connect.subscriptionProblem}</strong> {visible(subscriptionProblem.message)}
          </p>
        </Notice>
      )}
    </>
  );
}

interface StateProps {
  server: ServerView;
  actions: ServerActions;
}

function NeverConnected({ server: { state, address, problem }, actions }: StateProps): ReactNode {
  const { connect, common } = useText();
  const buttons = <ActionButtons actions={[actions.reconnect, actions.edit]} />;
  if (state === "connecting") {
    return (
      <div className="empty" role="status">
        <Spinner />
        <strong>{common.states.connecting}</strong>
        <code className="prose">{visible(address)}</code>
        <div className="row">
          <Button onClick={actions.disconnect.run}>{common.cancel}</Button>
        </div>
      </div>
    );
  }
  if (!problem) {
    return (
      <Empty icon={Unplug} title={common.states.disconnected} help={<code className="prose">{visible(address)}</code>}>
        {buttons}
      </Empty>
    );
  }
  return (
    <div className="scroll">
      <div className="stack connect-failure">
        <div className="row wrap">
          <h2 className="grow">{connect.failed}</h2>
          {buttons}
        </div>
        <ProblemView problem={actions.problem ?? problem} />
      </div>
    </div>
  );
}

function Interruption({ server: { state, problem }, actions }: StateProps): ReactNode {
  const { connect, common } = useText();
  if (state === "connected") return null;
  const isConnecting = state === "connecting";
  return (
    <>
      <Notice tone={problem ? "error" : "neutral"} role="status">
        <div className="row wrap interruption">
          <p>{isConnecting ? connect.reconnecting : common.notConnected}</p>
          {isConnecting && <Spinner />}
          <span className="grow" />
          <ActionButtons actions={isConnecting ? [actions.disconnect] : [actions.reconnect, actions.edit]} />
        </div>
      </Notice>
      <ProblemView problem={problem} />
    </>
  );
}
