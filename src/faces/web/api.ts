import { VERSION } from "../../base/util/version.js";
import { appProcedures } from "./apps/procedures.js";
import { checkProcedures } from "./checks/procedures.js";
import { exploreProcedures } from "./explore/procedures.js";
import { skillProcedures } from "./explore/skills.js";
import { noInput, procedure } from "./rpc/procedure.js";
import { runProcedures } from "./runs/procedures.js";
import { serverProcedures } from "./servers/procedures.js";
import { suiteProcedures } from "./suites/procedures.js";
import { trafficProcedures } from "./traffic/procedures.js";

/** All that the app can call. It imports only the type, which keeps the two halves in step. */
export const API = {
  about: procedure({
    input: noInput,
    run: (_, { workspace }) => ({ version: VERSION, project: workspace.project.root, language: workspace.language }),
  }),
  ...serverProcedures,
  ...exploreProcedures,
  ...skillProcedures,
  ...appProcedures,
  ...trafficProcedures,
  ...suiteProcedures,
  ...checkProcedures,
  ...runProcedures,
};

export type Api = typeof API;
