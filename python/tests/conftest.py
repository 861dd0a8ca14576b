"""These tests need the package installed, and mcp-workbench, mcp-probe and mcp-breakbench on PATH."""

from pathlib import Path

import pytest

pytest_plugins = ["pytester"]

ROOT = Path(__file__).parents[2]


@pytest.fixture
def examples(monkeypatch):
    """The folder of the example suites, which start their server from the root of the clone."""
    monkeypatch.chdir(ROOT)
    return ROOT / "examples" / "python"


@pytest.fixture
def echo_server():
    return ROOT / "examples" / "python" / "echo_server.py"
