"""The mcp-probe-py script."""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence

from mcp_probe.runner import run_conformance, run_suite


def main(argv: Sequence[str] | None = None) -> int:
    """Print the JSON report, and return the exit code."""
    options = _parser().parse_args(list(_join_server_args(sys.argv[1:] if argv is None else argv)))
    shared = {"junit_path": options.junit, "timeout_ms": options.timeout_ms, "mcp_probe_bin": options.mcp_probe_bin}
    try:
        if options.subcommand == "run":
            result = run_suite(options.config, **shared)
        else:
            result = run_conformance(command=options.command, server_args=options.server_arg, cwd=options.cwd, **shared)
    except RuntimeError as error:
        print(error, file=sys.stderr)
        return 1
    print(result.stderr, end="", file=sys.stderr)
    print(json.dumps(result.report, indent=2))
    return 0 if result.ok else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mcp-probe-py", description="Run mcp-probe and print its JSON report.")
    subcommands = parser.add_subparsers(dest="subcommand", required=True)
    run = subcommands.add_parser("run", help="run a JSON suite")
    run.add_argument("--config", required=True, metavar="FILE", help="the suite")
    conformance = subcommands.add_parser("conformance", help="run the conformance pack on a stdio server")
    conformance.add_argument("--command", required=True, metavar="PROGRAM", help="the program to start")
    conformance.add_argument("--server-arg", action="append", metavar="WORD", help="one argument (repeatable)")
    conformance.add_argument("--cwd", metavar="FOLDER", help="the server's working directory")
    for subcommand in (run, conformance):
        subcommand.add_argument("--junit", metavar="FILE", help="write a JUnit report")
        subcommand.add_argument("--timeout-ms", type=int, default=5000, metavar="MS", help="per request (default 5000)")
        subcommand.add_argument("--mcp-probe-bin", metavar="PATH", help="the mcp-probe command (default: on PATH)")
    return parser


def _join_server_args(argv: Sequence[str]) -> Iterator[str]:
    """argparse would take the `-y` of `--server-arg -y` for a flag."""
    words = iter(argv)
    for word in words:
        value = next(words, None) if word == "--server-arg" else None
        yield word if value is None else f"{word}={value}"


if __name__ == "__main__":
    sys.exit(main())
