import { z } from "zod";
import type { Finding } from "../../../base/report/finding.js";
import { Problem } from "../../../base/report/problem.js";
import { LOG_LEVELS } from "../../../wire/protocol/messages.js";
import { LIST_NAMES, type ListName } from "../../../wire/protocol/methods.js";
import type { PendingSignIn } from "../oauth/sign-ins.js";
import { type Invocation, noInput, procedure, watchState } from "../rpc/procedure.js";
import { configuredPlan, listConfigured } from "./configured.js";
import { formOf, maskedForm, refuseMasks, unmaskedForm } from "./fill-form.js";
import { BLANK_FORM, type ConnectForm, withoutCredentials } from "./form.js";
import { connectForm, credentialHeaders, planOf } from "./read-form.js";
import type { ServerView } from "./server.js";

const signInProcedures = {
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

export const ofServer = z.object({ serverId: z.string() });

export const serverProcedures = {
  ...signInProcedures,
  "servers.watch": procedure({
    input: noInput,
    run(_, invocation: Invocation<ServerView[]>) {
      const { servers } = invocation.workspace;
      return watchState(invocation, servers.changes, () => servers.views);
    },
  }),
  "servers.list": procedure({
    input: ofServer.extend({ list: z.enum(LIST_NAMES as [ListName]), fresh: z.boolean().optional() }),
    run: ({ serverId, list, fresh }, { workspace }) => workspace.servers.get(serverId).list(list, fresh),
  }),
  /** Adds a server or edits one, and emits its id. Once it is connected, gives the form that the browser may keep. */
  "servers.connect": procedure({
    input: z.object({ form: connectForm, serverId: z.string().optional(), remembers: z.boolean().optional() }),
    isUnmasked: true,
    async run({ form, serverId, remembers }, invocation: Invocation<string>): Promise<ConnectForm | undefined> {
      const { servers, redactor } = invocation.workspace;
      const edited = servers.all.find(({ id }) => id === serverId);
      const before = edited ? formOf(edited.plan) : BLANK_FORM;
      const plan = planOf(unmaskedForm(form, before, redactor), edited?.plan);
      const whole = formOf(plan);
      refuseMasks(whole);
      for (const [, value] of credentialHeaders(whole))
        if (!before.headers.some(([, known]) => known === value)) redactor.addSecret(value);
      redactor.addData(plan.fixtures?.elicitation);
      servers.signIns.origin = invocation.origin;
      const server = edited ?? servers.add(plan);
      await Promise.all([edited ? server.replan(plan) : server.connect(), invocation.emit(server.id)]);
      if (server.plan !== plan || server.view.state !== "connected") return undefined;
      return remembers ? whole : withoutCredentials(maskedForm(whole, redactor));
    },
  }),
  "servers.form": procedure({
    input: ofServer,
    isUnmasked: true,
    run: ({ serverId }, { workspace }) => maskedForm(formOf(workspace.servers.get(serverId).plan), workspace.redactor),
  }),
  "servers.configured": procedure({
    input: noInput,
    run: (_, { workspace }) => listConfigured(workspace),
  }),
  /** Starts to connect one of those, and gives its id. */
  "servers.addConfigured": procedure({
    input: z.object({ id: z.string() }),
    async run({ id }, { workspace, origin }) {
      const server = workspace.servers.add(await configuredPlan(id, workspace, workspace.redactor));
      workspace.servers.signIns.origin = origin;
      void server.connect();
      return server.id;
    },
  }),
  "servers.reconnect": procedure({
    input: ofServer,
    run({ serverId }, { workspace, origin }) {
      workspace.servers.signIns.origin = origin;
      return workspace.servers.get(serverId).connect();
    },
  }),
  "servers.disconnect": procedure({
    input: ofServer,
    run: ({ serverId }, { workspace }) => workspace.servers.get(serverId).disconnect(),
  }),
  "servers.signOut": procedure({
    input: ofServer,
    run: ({ serverId }, { workspace }) => workspace.servers.signOut(serverId),
  }),
  "servers.remove": procedure({
    input: ofServer,
    run: ({ serverId }, { workspace }) => workspace.servers.remove(serverId),
  }),
  /** Gives the time that the answer took. */
  "servers.ping": procedure({
    input: ofServer,
    async run({ serverId }, { workspace }) {
      const server = workspace.servers.get(serverId);
      const startedAt = performance.now();
      const problem = server.connection && (await server.check());
      if (problem) throw new Problem(problem);
      return performance.now() - startedAt;
    },
  }),
  "servers.setLogLevel": procedure({
    input: ofServer.extend({ level: z.enum(LOG_LEVELS) }),
    run: ({ serverId, level }, { workspace }) => workspace.servers.get(serverId).setLogLevel(level),
  }),
  "servers.watchFindings": procedure({
    input: ofServer,
    run({ serverId }, invocation: Invocation<Finding[]>) {
      const server = invocation.workspace.servers.get(serverId);
      return watchState(invocation, server.found, () => server.findings);
    },
  }),
};
