"""Collects YAML suites, and offers `mcp-workbench check` as a fixture."""

from collections.abc import Callable
from pathlib import Path

import pytest

from mcpwb import command
from mcpwb.command import CommandError, Result, StrPath
from mcpwb.project import program_for, project_of
from mcpwb.suites import SuiteFile, is_suite


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("mcpwb").addoption(
        "--mcp-workbench-bin", metavar="PATH", help="the mcp-workbench command (default: on PATH, or in node_modules)"
    )


def pytest_configure(config: pytest.Config) -> None:
    # pytest-check has a fixture of this name, and its users keep it.
    if not config.pluginmanager.has_plugin("check"):
        config.pluginmanager.register(_ShortName())


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> SuiteFile | None:
    return SuiteFile.from_parent(parent, path=file_path) if is_suite(file_path) else None


@pytest.fixture
def mcp_check(request: pytest.FixtureRequest) -> Callable[..., Result]:
    """Runs `mcp-workbench check` with the given arguments, and fails the test if the command fails."""
    project = project_of(request.path, request.config)

    def run(*arguments: StrPath, cwd: StrPath = project) -> Result:
        try:
            result = command.check(*arguments, cwd=cwd, program=program_for(project, request.config))
        except CommandError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if not result.ok:
            pytest.fail(result.text, pytrace=False)
        return result

    return run


class _ShortName:
    @pytest.fixture
    def check(self, mcp_check: Callable[..., Result]) -> Callable[..., Result]:
        """Runs `mcp-workbench check` with the given arguments, and fails the test if the command fails."""
        return mcp_check
