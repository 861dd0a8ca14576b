"""Each test starts a pytest of its own, in a project with a config, a server and a suite."""

import json
import shutil
import subprocess
import sys

import pytest

import mcpwb

SUITE = """\
apiVersion: mcp-workbench.dev/v0alpha1
tests:
  - id: first
    act: { method: tools/call, tool: echo, args: { message: plum } }
    storeAs: said
  - id: second
    tags: [chained]
    act: { method: tools/call, tool: echo, args: { message: "${{ said.content[0].text }}s" } }
    assert: [{ kind: equals, path: "$.content[0].text", value: plums }]
  - id: city
    cases: [{ name: "Oslo, NO" }, { name: Lima }]
    act: { method: tools/call, tool: echo, args: { message: "${{ case.name }}" } }
    assert: [{ kind: equals, path: "$.content[0].text", value: "Oslo, NO" }]
  - id: later
    skip: true
    act: { method: ping }
"""


@pytest.fixture
def project(pytester, echo_server):
    server = {"command": sys.executable, "args": ["server.py"]}
    (pytester.path / "workbench.config.yaml").write_text(json.dumps({"server": "s", "servers": {"s": server}}))
    (pytester.path / "server.py").write_text(echo_server.read_text())
    (pytester.mkdir("tests") / "suite.yaml").write_text(SUITE)
    (pytester.path / "other.yaml").write_text("# apiVersion: mcp-workbench.dev/v0alpha1\nname: no suite\n")
    return pytester


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def prepend_to_main(project, statement):
    edit(project.path / "server.py", 'if __name__ == "__main__":\n', f'if __name__ == "__main__":\n    {statement}\n')


def test_each_test_is_an_item_and_all_share_one_server(project, monkeypatch):
    prepend_to_main(project, 'open("starts", "a").write("x")')
    subprocess.run(["mcp-workbench", "run", "tests"], capture_output=True)
    starts = (project.path / "starts").read_text()
    monkeypatch.chdir(project.path / "tests")
    result = project.runpytest_subprocess("-rs", ".")
    result.assert_outcomes(passed=3, failed=1, skipped=1)
    result.stdout.fnmatch_lines(["*_ city[[]Lima] _*", "*suite.yaml:13:*", '*actual: "Lima"', "SKIPPED*:14: *"])
    assert (project.path / "starts").read_text() == starts * 2


@pytest.mark.parametrize(
    "selection", [["-k", "chained"], ["tests/suite.yaml::second"], ["tests/suite.yaml::city[Oslo, NO]"]]
)
def test_a_selected_test_gets_what_it_needs(project, selection):
    result = project.runpytest_subprocess(*selection)
    result.assert_outcomes(passed=1)
    assert result.ret == 0


def test_a_needed_test_that_fails_is_no_mere_skip(project):
    edit(project.path / "tests/suite.yaml", "tool: echo", "tool: absent")
    result = project.runpytest_subprocess("-k", "second")
    result.assert_outcomes(skipped=1, errors=1)
    result.stdout.fnmatch_lines(["*absent*"])


def test_a_fault_in_the_traffic_fails_the_file(project):
    prepend_to_main(project, 'print("Ready", flush=True)')
    result = project.runpytest_subprocess("-k", "first")
    result.assert_outcomes(passed=1, errors=1)
    result.stdout.fnmatch_lines(["*Ready*"])


def test_a_server_that_does_not_start_fails_each_test(project):
    prepend_to_main(project, 'raise SystemExit("Out of \\x1b[2Jcheese")')
    result = project.runpytest_subprocess("-k", "city")
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(["*Out of *cheese*"])
    assert "\x1b[2J" not in result.stdout.str()


def test_a_mistake_in_a_suite_is_an_error_with_its_line(project):
    edit(project.path / "tests/suite.yaml", "tags:", "tgas:")
    result = project.runpytest_subprocess()
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(['*"tgas"*', "*suite.yaml:7:*"])


def test_check_agrees_with_the_command(project):
    project.makepyfile(test_it="def test_it(check): assert check('--only', 'conformance').report['passed'] > 0")
    project.runpytest_subprocess("test_it.py").assert_outcomes(passed=1)

    prepend_to_main(project, 'print("Ready", flush=True)')
    failed = project.runpytest_subprocess("test_it.py")
    failed.assert_outcomes(failed=1)
    failed.stdout.fnmatch_lines(["*Ready*", "FAIL*1 to fix*"])
    result = mcpwb.check("--", sys.executable, project.path / "server.py")
    done = subprocess.run(["mcp-workbench", "check", "--json"], capture_output=True)
    assert (bool(result), result.returncode) == (False, done.returncode)
    assert [each["rule"] for each in result.report["findings"]] == [
        each["rule"] for each in json.loads(done.stdout)["findings"]
    ]


def test_a_missing_command_fails_and_the_option_names_one(project, tmp_path, monkeypatch):
    (project.path / "wb").symlink_to(shutil.which("mcp-workbench"))
    (tmp_path / "node").symlink_to(shutil.which("node"))
    monkeypatch.setenv("PATH", str(tmp_path))
    project.makepyfile(test_it="def test_it(check): check()")
    result = project.runpytest_subprocess("--continue-on-collection-errors")
    result.assert_outcomes(failed=1, errors=1)
    result.stdout.fnmatch_lines(["*mcp-workbench was not found*"])
    project.runpytest_subprocess("--mcp-workbench-bin=./wb", "-k", "first").assert_outcomes(passed=1)


def test_another_plugin_named_check_keeps_its_fixture(project):
    project.makepyfile(
        check="import pytest\n@pytest.fixture\ndef check(): return 'theirs'",
        test_it="def test_it(check, mcp_check): assert check == 'theirs' and callable(mcp_check)",
    )
    project.runpytest_subprocess("-p", "check", "test_it.py").assert_outcomes(passed=1)
