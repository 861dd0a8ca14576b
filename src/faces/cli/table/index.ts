import { CHECK, FRONT_DOOR } from "./check.js";
import { EXPLORE } from "./explore.js";
import { OTHER } from "./other.js";
import type { CommandSpec } from "./spec.js";
import { TEST } from "./test.js";
import { TRAFFIC } from "./traffic.js";

export const COMMANDS: CommandSpec[] = [FRONT_DOOR, ...EXPLORE, ...TEST, ...CHECK, ...TRAFFIC, ...OTHER];
