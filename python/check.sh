#!/usr/bin/env bash
# Lints and type-checks the Python package and the Python example.
set -euo pipefail
cd "$(dirname "$0")/.."

ruff check --config python/pyproject.toml python examples/python
ruff format --check --config python/pyproject.toml python examples/python
mypy --config-file python/pyproject.toml python/src examples/python
