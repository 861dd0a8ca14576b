import { window } from "vscode";

export const output = window.createOutputChannel("MCP Workbench");
