// What other engines may use of suites.
export { targetWords } from "../../wire/target/target-words.js";
export type { TestDraft } from "./generate/tool-test.js";
export { writeSuite } from "./generate/write-suite.js";
export type { Suite } from "./model.js";
export type { RunOptions } from "./run/options.js";
export type { Iteration, Repetition } from "./run/repeat.js";

/** Loaded when it is used, since those who only write a suite do not need the runner. */
export const repeatSuite: typeof import("./run/repeat.js").repeatSuite = async (...given) =>
  (await import("./run/repeat.js")).repeatSuite(...given);
export type { Category, Generated } from "./generate/generate.js";
export { idlePatterns, onePerName, PUT_BACK_MASKED, sideEffectsReason } from "./generate/tool-test.js";
export { slug, withUniqueIds } from "./generate/write-suite.js";
