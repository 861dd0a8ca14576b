import dataclasses
import json
import sys
from xml.etree import ElementTree

import pytest

from mcp_probe import run_conformance, run_fuzz, run_suite

# Enough for a server to start on a busy machine.
PATIENT = 60_000


def write_suite(folder, server_args, *steps):
    server = {"command": sys.executable, "args": [str(word) for word in server_args]}
    path = folder / "suite.json"
    path.write_text(json.dumps({"version": 3, "server": server, "scenarios": [{"name": "only", "steps": steps}]}))
    return path


def test_a_passing_suite_writes_every_report(examples, tmp_path):
    junit, sarif, trace = (tmp_path / name for name in ("r.xml", "r.sarif", "trace.ndjson"))
    result = run_suite(
        examples / "passing.json", timeout_ms=PATIENT, junit_path=junit, sarif_path=sarif, trace_file=trace
    )
    assert (result.ok, bool(result), result.returncode) == (True, True, 0)
    assert [scenario["passed"] for scenario in result.report["scenarios"]] == [True] * 3
    assert json.loads(result.stdout) == result.report
    assert ElementTree.parse(junit).getroot().get("tests") == "3"
    assert json.loads(sarif.read_text())["version"] == "2.1.0"
    assert "plum" in trace.read_text()
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.ok = False


def test_a_failing_suite_is_a_false_result(examples):
    result = run_suite(str(examples / "failing.jsonc"), timeout_ms=PATIENT)
    assert (result.ok, bool(result), result.returncode) == (False, False, 1)
    assert "PLUM" in result.report["scenarios"][0]["error"]


def test_a_fatal_error_is_raised_with_its_reason(tmp_path):
    with pytest.raises(RuntimeError, match=r"(?s)exit code 1 and no JSON report.*absent\.json"):
        run_suite(tmp_path / "absent.json")


def test_the_reply_file_is_passed_on(examples):
    with pytest.raises(RuntimeError, match=r"no-replies\.json"):
        run_suite(examples / "passing.json", client_reply_file="no-replies.json")


def test_a_missing_command_is_raised(tmp_path):
    with pytest.raises(RuntimeError, match="elsewhere was not found"):
        run_suite("suite.json", mcp_probe_bin=tmp_path / "elsewhere")


def test_conformance_takes_dashed_arguments_a_folder_a_pack_and_a_revision(echo_server, tmp_path):
    result = run_conformance(
        command=sys.executable,
        server_args=["-u", echo_server.name],
        cwd=echo_server.parent,
        pack="default",
        protocol_version="2025-06-18",
        trace_file=tmp_path / "trace",
        timeout_ms=PATIENT,
    )
    assert result.ok, result.stdout
    assert {scenario["name"]: scenario["skipped"] for scenario in result.report["scenarios"]} == {
        "pack:tools_list": False,
        "pack:resources_list": True,
        "pack:prompts_list": True,
    }
    assert "2025-06-18" in (tmp_path / "trace").read_text()


def test_a_silent_server_fails_at_the_timeout(tmp_path):
    suite = write_suite(
        tmp_path, ["-c", "import sys; sys.stdin.read()"], {"send": {"method": "ping"}, "expect": {"result": {}}}
    )
    result = run_suite(suite, timeout_ms=123)
    assert not result.ok
    assert "123" in result.report["scenarios"][0]["error"]


def test_one_string_is_not_taken_for_a_list_of_letters():
    with pytest.raises(TypeError, match="list of words"):
        run_conformance(command=sys.executable, server_args="server.py")


def test_fuzz_passes_a_sturdy_server(examples):
    result = run_fuzz(examples / "passing.json", iterations=3, timeout_ms=PATIENT)
    assert (result.ok, result.report) == (True, {"fuzz": "completed", "returncode": 0})
    assert "iterations=3 " in result.stderr


def test_fuzz_fails_a_server_that_dies(tmp_path):
    suite = write_suite(tmp_path, ["-c", "exit(3)"], {"send": {"method": "ping"}, "expect": {"result": {}}})
    result = run_fuzz(suite, iterations=1, timeout_ms=PATIENT)
    assert (result.ok, result.report["returncode"]) == (False, 1)
