import { z } from "zod";
import { type Invocation, noInput, procedure, watchState } from "../rpc/procedure.js";
import type { PendingSignIn } from "./sign-ins.js";

export const signInProcedures = {
  "signIns.watch": procedure({
    input: noInput,
    // A page's address has to stay whole.
    isUnmasked: true,
    run(_, invocation: Invocation<PendingSignIn[]>) {
      const { servers, redactor } = invocation.workspace;
      return watchState(invocation, servers.signIns.changes, () =>
        servers.signIns.pending.map((pending) => ({ ...pending, url: redactor.text(pending.url) })),
      );
    },
  }),
  "signIns.cancel": procedure({
    input: z.object({ id: z.number() }),
    run: ({ id }, { workspace }) => workspace.servers.signIns.cancel(id),
  }),
  /** What to register with an authorization server. */
  "signIns.redirectUri": procedure({
    input: noInput,
    run: (_, { workspace, origin }) => workspace.servers.signIns.redirectUriAt(origin),
  }),
};
