import type { ReactNode } from "react";
import type { ServerView } from "../../state/servers.js";

export function ProtocolView(_: { server?: ServerView }): ReactNode {
  return null;
}

export function DockedLog(_: { server: ServerView }): ReactNode {
  return null;
}
