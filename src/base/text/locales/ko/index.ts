import type { en } from "../en/index.js";
import { agent } from "./agent.js";
import { app } from "./app.js";
import { check } from "./check.js";
import { common } from "./common.js";
import { conformance } from "./conformance.js";
import { demo } from "./demo.js";
import { diff } from "./diff.js";
import { explore } from "./explore.js";
import { fuzz } from "./fuzz.js";
import { commands, help, options } from "./help.js";
import { lint } from "./lint.js";
import { load } from "./load.js";
import { recording } from "./recording.js";
import { report } from "./report.js";
import { shell } from "./shell.js";
import { suite } from "./suite.js";
import { web } from "./web.js";

export const ko: typeof en = {
  help,
  commands: {
    ...commands,
    ...check.commands,
    ...app.commands,
    ...agent.commands,
    ...load.commands,
    ...recording.commands,
    ...shell.commands,
    ...web.commands,
  },
  options: {
    ...options,
    ...check.options,
    ...app.options,
    ...agent.options,
    ...load.options,
    ...recording.options,
    ...shell.options,
    ...web.options,
  },
  agent,
  app,
  check,
  load,
  recording,
  web,
  common,
  demo,
  diff,
  conformance,
  explore,
  fuzz,
  lint,
  report,
  shell,
  suite,
};
