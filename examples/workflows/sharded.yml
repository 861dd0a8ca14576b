# The suites over three machines, then one verdict and one coverage figure.
# MCP Workbench is a git submodule at .github/actions/mcp-workbench.
name: MCP, sharded

on:
  pull_request:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      # The merge needs every shard's report, failures included.
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - uses: ./.github/actions/mcp-workbench
        with:
          suite: tests
          shard: ${{ matrix.shard }}/3
          # The shards measure it, and the merge applies it.
          min-coverage: 80
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: mcp-probe-results

  merge:
    needs: shard
    # A skipped job would count as a pass.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - uses: ./.github/actions/mcp-workbench
        with:
          merge: shards
