import type { ReactNode } from "react";
import type { ServerView } from "../../state/servers.js";

export function ConformanceView(_: { server: ServerView }): ReactNode {
  return null;
}

export function LintView(_: { server: ServerView }): ReactNode {
  return null;
}

export function DiffView(_: { server: ServerView }): ReactNode {
  return null;
}
