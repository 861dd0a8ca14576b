# The whole check of a stdio server, with the findings in code scanning.
# MCP Workbench is a git submodule at .github/actions/mcp-workbench.
name: MCP

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - id: mcp
        uses: ./.github/actions/mcp-workbench
        with:
          check: true
          # A workbench.config.yaml, as from `mcp-workbench init --project`, can stand for the next six inputs.
          server-command: node
          server-args: server.js
          suite: tests
          allow-tools: get_*
          # Made by: mcp-workbench snapshot --output contract.json -- node server.js
          baseline: contract.json
          # Made by: mcp-workbench check --baseline accepted.json --update-baseline -- node server.js
          accepted-findings: accepted.json
          upload-sarif: true
      - if: ${{ !cancelled() && steps.mcp.outputs.results-dir != '' }}
        uses: actions/upload-artifact@v4
        with:
          name: mcp-results
          path: ${{ steps.mcp.outputs.results-dir }}
