"""From the root of the clone: pytest examples/python"""

import sys
from collections.abc import Callable
from pathlib import Path

from mcp_probe import RunResult

HERE = Path(__file__).parent


def test_suite(mcp_run_suite: Callable[..., RunResult]) -> None:
    result = mcp_run_suite(HERE / "passing.json")
    assert result.ok, result.stdout


def test_conformance(mcp_run_conformance: Callable[..., RunResult]) -> None:
    result = mcp_run_conformance(command=sys.executable, server_args=[HERE / "echo_server.py"])
    assert result.ok, result.stdout
