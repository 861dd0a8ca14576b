import { CHECK } from "./check.js";
import { CONTRACT } from "./contract.js";
import { EXPLORE } from "./explore.js";
import { LOAD } from "./load.js";
import { OTHER } from "./other.js";
import type { CommandSpec } from "./spec.js";
import { TEST } from "./test.js";
import { TRAFFIC } from "./traffic.js";

export const COMMANDS: CommandSpec[] = [...EXPLORE, ...TEST, ...CHECK, ...LOAD, ...CONTRACT, ...TRAFFIC, ...OTHER];
