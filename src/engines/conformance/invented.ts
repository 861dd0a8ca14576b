/** Names that no server has, so that a request for one does no work. */
export const INVENTED = {
  method: "mcp-workbench/no-such-method",
  notification: "notifications/mcp-workbench/no-such-notification",
  name: "mcp-workbench-no-such-name",
  cursor: "mcp-workbench-no-such-cursor",
  version: "2099-01-01",
  logLevel: "mcp-workbench-no-such-level",
  host: "mcp-workbench.invalid",
} as const;
