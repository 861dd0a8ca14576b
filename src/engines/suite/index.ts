// What other engines may use of suites.

export type { Category, Generated } from "./generate/generate.js";
export type { TestDraft } from "./generate/tool-test.js";
export { idlePatterns, onePerName, PUT_BACK_MASKED, sideEffectsReason } from "./generate/tool-test.js";
export { slug, withUniqueIds, writeSuite } from "./generate/write-suite.js";
export type { Suite } from "./model.js";
export type { RunOptions } from "./run/options.js";
export type { Iteration, Repetition } from "./run/repeat.js";
