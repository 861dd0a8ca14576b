import type { ReactNode } from "react";
import type { ServerView } from "../../state/servers.js";

export function ToolsView(_: { server: ServerView }): ReactNode {
  return null;
}

export function ResourcesView(_: { server: ServerView }): ReactNode {
  return null;
}

export function PromptsView(_: { server: ServerView }): ReactNode {
  return null;
}
