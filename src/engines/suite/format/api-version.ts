export const API_VERSION = "mcp-workbench.dev/v0alpha1";
