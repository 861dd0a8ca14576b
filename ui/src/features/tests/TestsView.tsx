import type { ReactNode } from "react";
import type { ServerView } from "../../state/servers.js";

export function TestsView(_: { server?: ServerView }): ReactNode {
  return null;
}
