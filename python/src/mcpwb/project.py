"""Where the command runs for a test, and which command that is."""

import os
from pathlib import Path

import pytest

from mcpwb.command import locate


def project_of(file: Path, config: pytest.Config) -> Path:
    """The nearest folder with a config, else the one in which pytest was started."""
    for folder in file.parents:
        if any((folder / f"workbench.config.{extension}").is_file() for extension in ("yaml", "yml")):
            return folder
    return config.invocation_params.dir


def program_for(project: Path, config: pytest.Config) -> str:
    given: str | None = config.getoption("--mcp-workbench-bin")
    # From where pytest was started, as a test may have changed the working directory.
    program = config.invocation_params.dir / given if given and os.path.dirname(given) else given
    return locate(program, [project, config.rootpath])
