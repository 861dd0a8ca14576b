import type { ReactNode } from "react";
import type { ServerView } from "../../state/servers.js";

export function ServerPage(_: { server: ServerView }): ReactNode {
  return null;
}
