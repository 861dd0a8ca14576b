import json
import shutil
import subprocess
import sys

import pytest

PATIENT = ["--timeout-ms", "60000"]
BREAKBENCH = [sys.executable, "-m", "mcp_breakbench"]


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


@pytest.mark.parametrize(("suite", "code"), [("passing.json", 0), ("failing.jsonc", 1)])
def test_the_script_prints_the_report(examples, tmp_path, suite, code):
    done = run("mcp-probe-py", "run", "--config", examples / suite, "--junit", tmp_path / "r.xml", *PATIENT)
    assert (done.returncode, json.loads(done.stdout)["passed"]) == (code, code == 0)
    assert f'failures="{code}"' in (tmp_path / "r.xml").read_text()


def test_the_script_takes_a_server_argument_with_a_dash(echo_server):
    server = ["--command", sys.executable, "--server-arg", "-u", "--server-arg", echo_server.name]
    done = run("mcp-probe-py", "conformance", *server, "--cwd", echo_server.parent, *PATIENT)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["scenarios"][0]["name"] == "conformance:mcp.tools_list"


def test_the_script_explains_a_fatal_error():
    done = run("mcp-probe-py", "run", "--config", "suite.json", "--mcp-probe-bin", "no-such-probe")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("The command no-such-probe was not found")


@pytest.mark.parametrize(("message", "code", "outcome"), [("plum", 0, "PASS"), (7, 1, "INPUT_VALIDATION_FAILED")])
def test_breakbench_runs_a_config(echo_server, tmp_path, message, code, outcome):
    config = {
        "server": {"command": sys.executable, "args": [str(echo_server)]},
        "allow_tools": ["echo"],
        "cases": [{"id": "only", "tool": "echo", "arguments": {"message": message}, "timeout_seconds": 30}],
        "limits": {"initialization_timeout_seconds": 30, "discovery_timeout_seconds": 30},
    }
    (tmp_path / "my config.json").write_text(json.dumps(config))
    done = run(*BREAKBENCH, "run", "my config.json", "--json-out", "r.json", "--html-out", "r.html", cwd=tmp_path)
    assert done.returncode == code, done.stderr
    assert f'"{outcome}"' in (tmp_path / "r.json").read_text()


def test_breakbench_keeps_the_output_and_exit_code_of_the_command(tmp_path):
    arguments = ["snapshot", "absent.json", "--output", "out.json"]
    forwarded = run(*BREAKBENCH, *arguments, cwd=tmp_path)
    direct = run(shutil.which("mcp-breakbench"), *arguments, cwd=tmp_path)
    assert (forwarded.returncode, forwarded.stderr) == (2, direct.stderr)


def test_breakbench_says_when_the_command_is_missing(tmp_path):
    done = run(*BREAKBENCH, "demo", env={"PATH": str(tmp_path)})
    assert done.returncode == 2
    assert "mcp-breakbench is not on PATH" in done.stderr
