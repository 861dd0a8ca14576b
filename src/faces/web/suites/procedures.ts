import { z } from "zod";
import { CHECKS } from "../../../engines/check/registry.js";
import { inputShape } from "../../../services/config/option-schema.js";
import { jsonObject, noInput, procedure } from "../rpc/procedure.js";
import { ofServer } from "../servers/procedures.js";
import { checkSuite } from "./check-suite.js";
import { commandFor } from "./keep/command.js";
import { insertTest } from "./keep/insert-test.js";
import { proposeTest } from "./keep/propose.js";
import { runTests } from "./run-tests.js";
import { createSuite, listSuites, openSuite, saveSuite, suitePath } from "./suite-files.js";

const answered = ofServer.extend({
  method: z.string(),
  params: jsonObject.optional(),
  result: jsonObject.optional(),
  error: jsonObject.optional(),
});

// These already replace each secret with a variable, which masking would hide under a key such as `password`.
const keepProcedures = {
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
      producers: z.array(z.object({ id: z.string(), storeAs: z.string(), act: jsonObject })).optional(),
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

const ofFile = z.object({ file: z.string() });
const withText = ofFile.extend({ text: z.string() });
const serverId = z.string().optional();

const scope = z.discriminatedUnion("of", [
  z.object({ of: z.enum(["all", "failed"]) }),
  ofFile.extend({ of: z.literal("file"), testId: z.string().optional() }),
]);

// A mask in a suite's text would be saved over the value, and one in a name would lead to no file.
export const suiteProcedures = {
  ...keepProcedures,
  "suites.list": procedure({
    input: noInput,
    isUnmasked: true,
    run: (_, { workspace }) => listSuites(workspace),
  }),
  "suites.read": procedure({
    input: ofFile,
    isUnmasked: true,
    run: ({ file }, { workspace }) => openSuite(workspace.project, file) ?? null,
  }),
  "suites.save": procedure({
    input: withText.extend({ version: z.string().optional() }),
    isUnmasked: true,
    run: ({ file, text, version }, { workspace }) => saveSuite(workspace.project, file, text, version),
  }),
  "suites.rebase": procedure({
    input: withText.extend({ base: z.string().optional(), version: z.string() }),
    isUnmasked: true,
    run: ({ file, version, ...unsaved }, { workspace }) => workspace.additions.rebase(file, unsaved, version) ?? null,
  }),
  "suites.check": procedure({
    input: withText.extend({ serverId }),
    isUnmasked: true,
    run({ file, text, serverId }, { workspace }) {
      const { project, servers } = workspace;
      const target = serverId === undefined ? undefined : servers.get(serverId).target;
      return checkSuite(workspace, project.nameOf(suitePath(project, file)), text, target);
    },
  }),
  "suites.create": procedure({
    input: ofFile.extend({ serverId, isGenerated: z.boolean().optional() }),
    run: (input, { workspace, signal }) => createSuite(workspace, input, signal),
  }),
  "suites.run": procedure({
    input: z.object({
      scope,
      serverId,
      secretsOf: serverId,
      drafts: z.array(withText).optional(),
      ...inputShape(CHECKS.suite.options, "web"),
    }),
    run: (request, { workspace }) => runTests(workspace, request),
  }),
};
