import { z } from "zod";
import { jsonObject, procedure } from "../../rpc/procedure.js";
import { ofServer } from "../../servers/procedures.js";
import { commandFor } from "./command.js";
import { insertTest } from "./insert-test.js";
import { proposeTest } from "./propose.js";

const answered = ofServer.extend({
  method: z.string(),
  params: jsonObject.optional(),
  result: jsonObject.optional(),
  error: jsonObject.optional(),
});

// These have put a variable in place of each secret. Under a key such as `password`, that would be masked in turn.
export const keepProcedures = {
  "keep.propose": procedure({
    input: answered,
    isUnmasked: true,
    run: (call, { workspace }) => proposeTest(workspace.servers.get(call.serverId), call, workspace.redactor),
  }),
  "keep.place": procedure({
    input: ofServer.extend({
      file: z.string(),
      id: z.string(),
      act: jsonObject,
      fixtures: jsonObject,
      assert: z.array(jsonObject).min(1),
      isPreview: z.boolean(),
    }),
    isUnmasked: true,
    run: ({ isPreview, ...choice }, { workspace }) => insertTest(workspace, choice, isPreview),
  }),
  "keep.command": procedure({
    input: answered,
    isUnmasked: true,
    run: (call, { workspace }) => commandFor(workspace.servers.get(call.serverId), call, workspace.redactor),
  }),
};
