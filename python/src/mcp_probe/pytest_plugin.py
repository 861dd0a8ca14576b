"""pytest fixtures that run mcp-probe."""

import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pytest

from mcp_probe.runner import RunResult, run_conformance, run_suite


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("mcp_probe").addoption(
        "--mcp-probe-bin", metavar="PATH", help="the mcp-probe command (default: on PATH, or else a local build)"
    )


@pytest.fixture(scope="session")
def mcp_probe_bin(pytestconfig: pytest.Config) -> str:
    """The path of mcp-probe: --mcp-probe-bin, else PATH, else a local build. Skips the test if there is none."""
    given: str | None = pytestconfig.getoption("--mcp-probe-bin")
    if given is None:
        candidates = ["mcp-probe", *_local_builds(pytestconfig.rootpath)]
    else:
        # From where pytest was started, as a test may have changed the working directory.
        candidates = [str(pytestconfig.invocation_params.dir / given) if os.path.dirname(given) else given]
    for candidate in candidates:
        if found := shutil.which(candidate):
            return os.path.abspath(found)
    if given is not None:
        pytest.fail(f"--mcp-probe-bin {given!r} was not found, or is not executable.", pytrace=False)
    pytest.skip("mcp-probe is not on PATH. Install MCP Workbench, or pass --mcp-probe-bin.")


@pytest.fixture
def mcp_run_suite(mcp_probe_bin: str) -> Callable[..., RunResult]:
    """mcp_probe.run_suite, with the command filled in."""
    return partial(run_suite, mcp_probe_bin=mcp_probe_bin)


@pytest.fixture
def mcp_run_conformance(mcp_probe_bin: str) -> Callable[..., RunResult]:
    """mcp_probe.run_conformance, with the command filled in."""
    return partial(run_conformance, mcp_probe_bin=mcp_probe_bin)


def _local_builds(project: Path) -> list[str]:
    """An npm dependency of the project under test, or the project itself if it is a built clone of MCP Workbench."""
    return [str(project / "node_modules" / ".bin" / "mcp-probe"), str(project / "dist" / "mcp-probe.js")]
