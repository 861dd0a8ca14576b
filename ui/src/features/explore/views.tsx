export { PromptsView } from "./PromptsView.js";
export { ResourcesView } from "./ResourcesView.js";
export { ToolsView } from "./ToolsView.js";
