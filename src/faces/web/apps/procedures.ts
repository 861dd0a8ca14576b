import { z } from "zod";
import { tryParseJson } from "../../../base/json/codec.js";
import { isObject, objectAt } from "../../../base/json/value.js";
import { usageProblem } from "../../../base/report/problem.js";
import { READS } from "../../../engines/apps/view/host-options.js";
import { answerOf } from "../../../engines/apps/view-requests.js";
import { isVisibleTo } from "../../../wire/protocol/apps.js";
import { historyOf } from "../explore/procedures.js";
import { type Invocation, procedure } from "../rpc/procedure.js";
import { ofServer } from "../servers/procedures.js";
import { viewLine } from "../traffic/view-rows.js";
import type { ShownView } from "./show.js";

// What goes to a view is not masked: it is the server's own code and data, and would not work with parts missing.
// What comes from one travels as text, so that no value of its making can break the socket.

export const appProcedures = {
  "apps.show": procedure({
    input: ofServer.extend({ id: z.number() }),
    isUnmasked: true,
    async run({ serverId, id }, invocation: Invocation<ShownView>) {
      const server = invocation.workspace.servers.get(serverId);
      const [{ showView }, call] = await Promise.all([import("./show.js"), historyOf(server).get(id).ended]);
      return showView(server, call, invocation);
    },
  }),
  /** A view's call, which the user has agreed to. */
  "apps.call": procedure({
    input: ofServer.extend({ name: z.string(), argumentsJson: z.string() }),
    isUnmasked: true,
    async run({ serverId, name, argumentsJson }, { workspace, signal }) {
      const { connection } = workspace.servers.get(serverId);
      const [tool, args] = [await connection.findTool(name), tryParseJson(argumentsJson)];
      if (!tool || !isVisibleTo("app", tool))
        throw usageProblem("The server has no such tool that is visible to apps.");
      if (!isObject(args)) throw usageProblem("The arguments are not a JSON object.");
      return answerOf(connection.callTool(name, args, { signal }));
    },
  }),
  "apps.read": procedure({
    input: ofServer.extend({ method: z.enum(READS), paramsJson: z.string() }),
    isUnmasked: true,
    run({ serverId, method, paramsJson }, { workspace, signal }) {
      const params = objectAt(tryParseJson(paramsJson));
      return answerOf(workspace.servers.get(serverId).connection.request(method, params, { signal }));
    },
  }),
  "apps.log": procedure({
    input: ofServer.extend({ line: viewLine }),
    run({ serverId, line }, { workspace }) {
      const { id } = workspace.servers.get(serverId);
      workspace.trafficStore.addViewLine(id, line);
    },
  }),
};
