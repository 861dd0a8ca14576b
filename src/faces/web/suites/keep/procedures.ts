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

// These already replace each secret with a variable, which masking would hide under a key such as `password`.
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
