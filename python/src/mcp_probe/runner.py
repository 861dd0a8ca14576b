"""Runs the mcp-probe command and reads its report."""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True)
class RunResult:
    """What one run of the command found."""

    ok: bool
    report: dict[str, Any]
    stdout: str
    stderr: str
    returncode: int

    def __bool__(self) -> bool:
        # Otherwise `assert run_suite(...)` could never fail.
        return self.ok


def run_suite(
    config_path: StrPath,
    *,
    timeout_ms: int = 5000,
    protocol_version: str | None = None,
    junit_path: StrPath | None = None,
    sarif_path: StrPath | None = None,
    trace_file: StrPath | None = None,
    client_reply_file: StrPath | None = None,
    mcp_probe_bin: StrPath | None = None,
) -> RunResult:
    """Run a JSON suite. Raises RuntimeError if the command is missing or gives no report."""
    shared = _shared_flags(timeout_ms, protocol_version, junit_path, sarif_path, trace_file, client_reply_file)
    return _read_report(_execute(mcp_probe_bin, ["run", *_flags({"config": config_path}), *shared]))


def run_conformance(
    *,
    command: StrPath,
    server_args: Sequence[StrPath] | None = None,
    cwd: StrPath | None = None,
    pack: str = "builtin",
    timeout_ms: int = 5000,
    protocol_version: str | None = None,
    junit_path: StrPath | None = None,
    sarif_path: StrPath | None = None,
    trace_file: StrPath | None = None,
    client_reply_file: StrPath | None = None,
    mcp_probe_bin: StrPath | None = None,
) -> RunResult:
    """Run a conformance pack on a stdio server. Raises RuntimeError if the command is missing or gives no report."""
    if isinstance(server_args, str):
        raise TypeError(f"server_args is a list of words, as in [{server_args!r}], and not one string.")
    own = _flags({"command": command, "cwd": cwd, "pack": pack})
    words = [f"--server-arg={os.fspath(word)}" for word in server_args or []]
    shared = _shared_flags(timeout_ms, protocol_version, junit_path, sarif_path, trace_file, client_reply_file)
    return _read_report(_execute(mcp_probe_bin, ["conformance", *own, *words, *shared]))


def run_fuzz(
    config_path: StrPath,
    *,
    iterations: int = 50,
    timeout_ms: int = 2000,
    protocol_version: str | None = None,
    mcp_probe_bin: StrPath | None = None,
) -> RunResult:
    """Send altered copies of a suite's first request. What was found is in `stderr`."""
    flags = _flags(
        {
            "config": config_path,
            "iterations": iterations,
            "timeout-ms": timeout_ms,
            "protocol-version": protocol_version,
        }
    )
    done = _execute(mcp_probe_bin, ["fuzz", *flags])
    report = {"fuzz": "completed", "returncode": done.returncode}
    return RunResult(done.returncode == 0, report, done.stdout, done.stderr, done.returncode)


def _shared_flags(
    timeout_ms: int,
    protocol_version: str | None,
    junit_path: StrPath | None,
    sarif_path: StrPath | None,
    trace_file: StrPath | None,
    client_reply_file: StrPath | None,
) -> list[str]:
    return _flags(
        {
            "format": "json",
            "timeout-ms": timeout_ms,
            "protocol-version": protocol_version,
            "junit": junit_path,
            "sarif": sarif_path,
            "trace-file": trace_file,
            "client-reply-file": client_reply_file,
        }
    )


def _flags(values: Mapping[str, StrPath | int | None]) -> list[str]:
    # Joined with "=", so that a value may start with a dash.
    return [
        f"--{name}={os.fspath(value) if isinstance(value, os.PathLike) else value}"
        for name, value in values.items()
        if value is not None
    ]


def _execute(mcp_probe_bin: StrPath | None, arguments: list[str]) -> subprocess.CompletedProcess[str]:
    wanted = "mcp-probe" if mcp_probe_bin is None else os.fspath(mcp_probe_bin)
    program = shutil.which(wanted)
    if program is None:
        raise RuntimeError(
            f"The command {wanted} was not found, or is not executable. It comes with MCP Workbench: "
            "put it on PATH, or give its path as mcp_probe_bin (--mcp-probe-bin)."
        )
    try:
        return subprocess.run(
            [program, *arguments], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
        )
    except OSError as error:
        raise RuntimeError(f"The command {program} could not be started: {error}") from error


def _read_report(done: subprocess.CompletedProcess[str]) -> RunResult:
    try:
        report = json.loads(done.stdout)
    except json.JSONDecodeError:
        report = None
    if not isinstance(report, dict):
        output = f"{done.stderr}{done.stdout}".strip() or "It printed nothing."
        raise RuntimeError(f"{done.args[0]} ended with exit code {done.returncode} and no JSON report.\n{output}")
    ok = done.returncode == 0 and report.get("passed") is True
    return RunResult(ok, report, done.stdout, done.stderr, done.returncode)
