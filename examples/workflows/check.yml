# Suites, conformance and the contract of a stdio server, with the findings in code scanning.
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
          server-command: node
          server-args: server.js
          suite: tests
          conformance: true
          # Made by: mcp-workbench snapshot --output contract.json -- node server.js
          baseline: contract.json
          upload-sarif: true
      - if: ${{ !cancelled() && steps.mcp.outputs.results-dir != '' }}
        uses: actions/upload-artifact@v4
        with:
          name: mcp-results
          path: ${{ steps.mcp.outputs.results-dir }}
