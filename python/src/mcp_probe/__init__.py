"""Test MCP servers from Python, through MCP Workbench's mcp-probe command."""

from mcp_probe.runner import RunResult, run_conformance, run_fuzz, run_suite

__all__ = ["RunResult", "run_conformance", "run_fuzz", "run_suite"]
