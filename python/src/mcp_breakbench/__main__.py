"""Hands the command line over to mcp-breakbench."""

import os
import shutil
import subprocess
import sys

# To mcp-breakbench, 1 means that the server failed a case.
BAD_SETUP = 2


def main() -> int:
    program = shutil.which("mcp-breakbench")
    if program is None:
        print("The command mcp-breakbench is not on PATH. It comes with MCP Workbench.", file=sys.stderr)
        return BAD_SETUP
    command = [program, *sys.argv[1:]]
    try:
        if sys.platform == "win32":
            return subprocess.call(command)
        # Replacing this process lets signals reach the command, which has servers to stop.
        os.execv(program, command)
    except OSError as error:
        print(f"The command {program} could not be started: {error}", file=sys.stderr)
        return BAD_SETUP


if __name__ == "__main__":
    sys.exit(main())
