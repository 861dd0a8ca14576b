"""Lets `python -m mcp_breakbench` stand for the mcp-breakbench command of MCP Workbench."""
