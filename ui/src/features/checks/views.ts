export { ConformanceView } from "./ConformanceView.js";
export { DiffView } from "./DiffView.js";
export { LintView } from "./LintView.js";
export { CheckView } from "./overview/CheckView.js";
