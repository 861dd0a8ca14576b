# Conformance and lint of a deployed server, every night.
# MCP Workbench is a git submodule at .github/actions/mcp-workbench.
name: MCP, deployed

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: ./.github/actions/mcp-workbench
        with:
          url: ${{ vars.MCP_URL }}
          headers: "Authorization: Bearer ${{ secrets.MCP_TOKEN }}"
          check: true
