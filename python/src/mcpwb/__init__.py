"""Test MCP servers from Python, through the mcp-workbench command."""

from mcpwb.command import CommandError, Result, check

__all__ = ["CommandError", "Result", "check"]
