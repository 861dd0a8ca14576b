// What other engines may use of suites.
export { serverBlock } from "./generate/server-block.js";
export type { TestDraft } from "./generate/tool-test.js";
export { writeSuite } from "./generate/write-suite.js";
