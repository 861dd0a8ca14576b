import type { CommandSpec } from "./spec.js";

export const TRAFFIC: CommandSpec[] = [];
