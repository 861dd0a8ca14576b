import { z } from "zod";
import { CHECKS } from "../../../engines/check/registry.js";
import { inputShape } from "../../../services/config/option-schema.js";
import { noInput, procedure } from "../rpc/procedure.js";
import { checkSuite } from "./check-suite.js";
import { keepProcedures } from "./keep/procedures.js";
import { createSuite } from "./new-suite.js";
import { runTests } from "./run-tests.js";
import { listSuites, openSuite, saveSuite, suitePath } from "./suite-files.js";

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
      drafts: z.array(withText).optional(),
      ...inputShape(CHECKS.suite.options, "web"),
    }),
    run: (request, { workspace }) => runTests(workspace, request),
  }),
};
