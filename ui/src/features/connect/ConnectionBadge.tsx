import type { ReactNode } from "react";
import type { ServerState } from "../../../../src/web/servers/server.js";
import { Badge, Dot, type Tone } from "../../kit/marks.js";
import type { ServerView } from "../../state/servers.js";
import { useText } from "../../text/index.js";

const TONES: Record<ServerState, Tone> = {
  connecting: "warning",
  connected: "good",
  disconnected: "neutral",
  failed: "error",
};

export function StateDot({ server }: { server: ServerView }): ReactNode {
  return <Dot tone={TONES[server.state]} label={useText().common.states[server.state]} />;
}

/** The revision and the transport, or why there are none. */
export function ConnectionBadge({ server: { state, info } }: { server: ServerView }): ReactNode {
  const { common } = useText();
  if (state !== "connected" || !info) return <Badge tone={TONES[state]}>{common.states[state]}</Badge>;
  return <Badge>{`${info.protocolVersion} · ${info.transport}`}</Badge>;
}
