import type { en } from "../en/index.js";
import { common } from "./common.js";
import { conformance } from "./conformance.js";
import { demo } from "./demo.js";
import { diff } from "./diff.js";
import { explore } from "./explore.js";
import { fuzz } from "./fuzz.js";
import { commands, help, options } from "./help.js";
import { lint } from "./lint.js";
import { report } from "./report.js";
import { suite } from "./suite.js";

export const ko: typeof en = {
  help,
  commands,
  options,
  common,
  demo,
  diff,
  conformance,
  explore,
  fuzz,
  lint,
  report,
  suite,
};
