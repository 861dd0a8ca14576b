import type { ReactNode } from "react";
import type { ServerState } from "../../../../src/faces/web/servers/server.js";
import { Badge, Dot, type Tone } from "../../kit/marks.js";
import type { ServerView } from "../../state/servers.js";
import { useText } from "../../text/index.js";

const TONES: Record<ServerState, Tone> = {
  connecting: "warning",
  connected: "good",
  disconnected: "neutral",
  failed: "error",
};

export function StateDot({ server: { state, doubt } }: { server: ServerView }): ReactNode {
  const { common, connect } = useText();
  return doubt ? (
    <Dot tone="warning" label={connect.doubt} />
  ) : (
    <Dot tone={TONES[state]} label={common.states[state]} />
  );
}

/** The revision and the transport, or why there are none. */
export function ConnectionBadge({ server: { state, info, problem, doubt } }: { server: ServerView }): ReactNode {
  const { common } = useText();
  const isOpen = state === "connected" && info;
  return (
    <Badge tone={doubt ? "warning" : isOpen ? "neutral" : TONES[state]} title={(problem ?? doubt)?.message}>
      {isOpen ? `${info.protocolVersion} · ${info.transport}` : common.states[state]}
    </Badge>
  );
}
