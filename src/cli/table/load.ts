import type { CommandSpec } from "./spec.js";

export const LOAD: CommandSpec[] = [];
