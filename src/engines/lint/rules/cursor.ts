import { prefixedLength, SHORTER_NAME } from "../checks/names.js";
import { toolCount, typeLists } from "../checks/schemas.js";
import { rulesOf } from "../rule.js";
import { isParameter } from "../schema-tree.js";
import { userReport } from "../sources.js";

export const CURSOR_RULES = rulesOf("cursor", [
  {
    id: "cursor/tool-name",
    level: "warning",
    effect: "refused",
    statement: "Cursor is reported to leave a tool out if the server's name and its own come to about 60 characters.",
    help: SHORTER_NAME,
    source: userReport("awslabs/mcp", 1283),
    // One report shows exactly 60 refused.
    checkTool: prefixedLength((name, server) => `${server.name}${name}`, 59),
  },
  {
    id: "cursor/first-tools",
    level: "note",
    effect: "refused",
    statement: "Cursor was reported to send only the first 40 tools.",
    help: "Its present limit is unknown. List the most useful tools first.",
    source: userReport("anyproto/anytype-mcp", 5, "2025"),
    checkServer: toolCount(40),
  },
  {
    id: "cursor/tool-count",
    level: "warning",
    statement: "Cursor was reported to warn its user above 80 tools.",
    help: "Split the server, or let users choose groups of tools.",
    source: userReport("Snowflake-Labs/mcp", 77, "2025-09"),
    checkServer: toolCount(80),
  },
  {
    id: "cursor/type-list",
    level: "warning",
    effect: "refused",
    statement: "Cursor was reported to refuse valid calls if a parameter's type is a list.",
    help: "Write one type, and leave the parameter out of required instead of allowing null.",
    source: userReport("cursor/cursor", 3778, "2025"),
    checkTool: ({ input }) => typeLists(input.nodes.filter(isParameter)),
  },
]);
