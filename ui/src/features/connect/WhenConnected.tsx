import type { ReactNode } from "react";
import { ProblemView } from "../../kit/explanations.js";
import type { ServerView } from "../../state/servers.js";

/** Shows its children once the server has been connected, and keeps them, under a banner, when the connection ends. */
export function WhenConnected({ server, children }: { server: ServerView; children: ReactNode }): ReactNode {
  return (
    <>
      <ProblemView problem={server.problem} />
      {server.info && children}
    </>
  );
}
