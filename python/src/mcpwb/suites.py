"""A YAML suite as a pytest file, with an item for each test."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from mcpwb.command import CommandError, ask, run
from mcpwb.explain import explain_test
from mcpwb.project import program_for, project_of

# As the command knows a suite. Loose on purpose: one with a typo in its first line must be reported.
LOOKS_LIKE_SUITE = re.compile(rb"^[^#\n]*mcp-workbench\.dev/|^tests:[\s\S]*\bact:|^[^#\n]*\bact:\s*\{?\s*method:", re.M)


def is_suite(path: Path) -> bool:
    # Without its zero bytes, UTF-16 reads well enough for this.
    is_yaml = path.suffix.lower() in (".yaml", ".yml")
    return is_yaml and LOOKS_LIKE_SUITE.search(path.read_bytes().replace(b"\0", b"")) is not None


class SuiteFile(pytest.File):
    """Its selected tests share one run of the command, and so one server, one setup and what they pass on."""

    def collect(self) -> Iterator["SuiteTest"]:
        self._project = project_of(self.path, self.config)
        self._results: dict[str, list[dict[str, Any]] | CommandError] = {}
        self._faults: list[str] = []
        try:
            self._program = program_for(self._project, self.config)
            _, answer = ask(self._program, "validate", [self.path], self._project)
        except CommandError as error:
            raise self.CollectError(str(error)) from None
        self._ids = [test["testId"] for test in answer["files"][0]["tests"]]
        for test in answer["files"][0]["tests"]:
            item = SuiteTest.from_parent(self, name=test["testId"], line=test["line"])
            item.extra_keyword_matches.update(test["tags"])
            yield item

    def results_of(self, item: "SuiteTest") -> list[dict[str, Any]] | CommandError:
        """One for each revision. A test that is asked for again, as by a rerun, runs again."""
        if item.name not in self._results:
            self._run(self._pending_from(item))
        item.has_run = True
        return self._results.pop(item.name)

    def teardown(self) -> None:
        """Reports what fails the command and is no selected test's own, such as stray output or a setup step."""
        faults, self._faults = self._faults, []
        if faults:
            pytest.fail("\n".join(faults), pytrace=False)

    def _pending_from(self, item: "SuiteTest") -> list[str]:
        others = [each for each in self.session.items if isinstance(each, SuiteTest) and each.parent is self]
        waiting = [each.name for each in others if not each.has_run and not each.get_closest_marker("skip")]
        return [name for name in dict.fromkeys([item.name, *waiting]) if name not in self._results]

    def _run(self, ids: list[str]) -> None:
        chosen = [] if len(ids) == len(self._ids) else [f"--id={each}" for each in ids]
        try:
            # The config's minimum is for all files together.
            result = run(self._program, "run", [self.path, "--min-coverage=0", *chosen], self._project)
        except CommandError as error:
            self._results.update(dict.fromkeys(ids, error))
            return
        found: dict[str, list[dict[str, Any]]] = {}
        for test in result.report["tests"]:
            found.setdefault(test["testId"], []).append(test)
        own = {each: found.pop(each, None) for each in ids}
        self._results.update({each: tests or CommandError(result.text) for each, tests in own.items()})
        # A file of skips is ordinary in pytest.
        reasons = [each for each in result.report.get("reasons", []) if each["rule"] != "run/nothing-checked"]
        if all(own.values()) and (reasons or any(_is_failure(test) for tests in found.values() for test in tests)):
            self._faults.append(result.text)


class SuiteTest(pytest.Item):
    def __init__(self, *, line: int, **others: Any) -> None:
        super().__init__(**others)
        self.line = line
        self.has_run = False

    def runtest(self) -> None:
        assert isinstance(self.parent, SuiteFile)
        results = self.parent.results_of(self)
        if isinstance(results, CommandError):
            pytest.fail(str(results), pytrace=False)
        failures = [
            f"{test['suite']}\n{explain_test(test)}" if len(results) > 1 else explain_test(test)
            for test in results
            if _is_failure(test)
        ]
        if failures:
            pytest.fail("\n\n".join(failures), pytrace=False)
        if all(test["status"] == "skipped" for test in results):
            # The reason is shown at the test's line, and not at this one.
            raise pytest.skip.Exception(results[0]["skipReason"], _use_item_location=True)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, self.name


def _is_failure(test: dict[str, Any]) -> bool:
    return test["status"] in ("failed", "error")
