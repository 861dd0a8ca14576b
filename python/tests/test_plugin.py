"""Each test starts a pytest of its own, in a project that has never heard of the plugin."""

import shutil
import sys

import pytest


@pytest.fixture
def command(tmp_path, monkeypatch):
    """The path of mcp-probe, which is then taken off PATH."""
    found = shutil.which("mcp-probe")
    (tmp_path / "node").symlink_to(shutil.which("node"))
    monkeypatch.setenv("PATH", str(tmp_path))
    return found


@pytest.fixture
def project(pytester, echo_server):
    pytester.makepyfile(f"""
        def test_server(mcp_run_conformance, monkeypatch):
            monkeypatch.chdir({str(echo_server.parent)!r})
            assert mcp_run_conformance(command={sys.executable!r}, server_args=["echo_server.py"], timeout_ms=60000)
    """)
    return pytester


@pytest.mark.parametrize("options", [[], ["-p", "mcp_probe.pytest_plugin"]])
def test_it_loads_by_itself_even_when_named_too(project, options):
    project.runpytest_subprocess(*options).assert_outcomes(passed=1)


def test_it_loads_by_name_without_autoloading(project, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    project.runpytest_subprocess("-p", "mcp_probe.pytest_plugin").assert_outcomes(passed=1)


def test_it_can_be_turned_off_as_mcp_probe(project):
    project.runpytest_subprocess("-p", "no:mcp_probe").stdout.fnmatch_lines(["*'mcp_run_conformance' not found*"])


@pytest.mark.usefixtures("command")
def test_no_command_is_a_skip_with_its_reason(project):
    result = project.runpytest_subprocess("-rs")
    result.assert_outcomes(skipped=1)
    result.stdout.fnmatch_lines(["*mcp-probe is not on PATH*"])


def test_the_option_names_the_command(project, command):
    (project.path / "probe").symlink_to(command)
    project.runpytest_subprocess("--mcp-probe-bin=./probe").assert_outcomes(passed=1)


def test_a_wrong_option_is_an_error_and_no_skip(project):
    result = project.runpytest_subprocess("--mcp-probe-bin=./absent")
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*'./absent' was not found*"])


@pytest.mark.parametrize("place", ["node_modules/.bin/mcp-probe", "dist/mcp-probe.js"])
def test_a_local_build_is_found(project, command, place):
    link = project.path / place
    link.parent.mkdir(parents=True)
    link.symlink_to(command)
    project.runpytest_subprocess().assert_outcomes(passed=1)
