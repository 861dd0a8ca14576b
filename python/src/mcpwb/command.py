"""Runs the mcp-workbench command and reads its answer."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from mcpwb.explain import explain

StrPath: TypeAlias = str | os.PathLike[str]


class CommandError(RuntimeError):
    """The command is missing, refused its input, or could not reach the server."""


@dataclass(frozen=True)
class Result:
    """What one run of the command found."""

    ok: bool
    returncode: int
    text: str
    """What the command shows in a terminal."""
    report: dict[str, Any] = field(repr=False)
    """What it prints with --json."""

    def __bool__(self) -> bool:
        # Otherwise `assert check(...)` could never fail.
        return self.ok


def check(*arguments: StrPath, cwd: StrPath | None = None, program: StrPath | None = None) -> Result:
    """Run `mcp-workbench check` with these arguments. Raises CommandError if there is no report."""
    return run(locate(program), "check", arguments, cwd)


def locate(program: StrPath | None, projects: Sequence[Path] = ()) -> str:
    """The full path of the command: the one that is given, else that on PATH, else a project's own."""
    local = [project / "node_modules" / ".bin" / "mcp-workbench" for project in projects]
    candidates: list[StrPath] = ["mcp-workbench", *local] if program is None else [program]
    for candidate in candidates:
        if found := shutil.which(os.fspath(candidate)):
            return os.path.abspath(found)
    raise CommandError(
        f"The command {os.fspath(candidates[0])} was not found, or is not executable. In a clone of MCP Workbench run "
        '"npm install --global .", or give its path as program (--mcp-workbench-bin).'
    )


def run(program: str, command: str, arguments: Sequence[StrPath], cwd: StrPath | None) -> Result:
    """Run a command that gives a report."""
    with tempfile.TemporaryDirectory() as folder:
        shown = Path(folder, "report.txt")
        returncode, report = ask(program, command, [f"--reporter=terminal={shown}", *arguments], cwd)
        return Result(returncode == 0, returncode, shown.read_text(encoding="utf-8"), report)


def ask(program: str, command: str, arguments: Sequence[StrPath], cwd: StrPath | None) -> tuple[int, dict[str, Any]]:
    """The exit code of a command, and what it prints with --json."""
    words = [program, command, "--json", *(os.fspath(each) for each in arguments)]
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            words, cwd=cwd, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, encoding="utf-8", errors="replace"
        )
    except OSError as error:
        raise CommandError(f"The command {program} could not be started: {error}") from error
    try:
        stdout, stderr = process.communicate()
    except BaseException as error:
        # Killed outright, it would skip the teardown and leave its server. Ctrl-C has reached it already.
        if not isinstance(error, KeyboardInterrupt):
            process.terminate()
        process.communicate()
        raise
    if "schemaVersion" in (answer := _object_in(stdout)):
        return process.returncode, answer
    if problem := _object_in(stderr.rstrip().rpartition("\n")[2]).get("error"):
        raise CommandError(explain(problem))
    output = f"{stderr}{stdout}".strip() or "It printed nothing."
    raise CommandError(f"{program} ended with exit code {process.returncode} and no report.\n{output}")


def _object_in(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except json.JSONDecodeError:
        return {}
    return value if isinstance(value, dict) else {}
