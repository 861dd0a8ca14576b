name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest]
        node: [20, 22, 24]
        include:
          - { os: macos-latest, node: 22 }
          - { os: windows-latest, node: 22 }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm test

  # What a user gets. On Windows that is a .cmd shim, which the tests above do not go through.
  installed:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm pack
      - run: npm install --global ./mcpwb-*.tgz
        shell: bash
      - run: mcp-workbench run examples/demo.yaml
      - run: mcp-workbench conformance --command mcp-workbench-demo
      - run: npm run vsix

  interop:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      MCPWB_NO_SKIP: "1"
      MCPWB_PYTHON: python
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Keep that Node for the official conformance suite
        run: echo "MCPWB_NODE22=$(command -v node)" >> "$GITHUB_ENV"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install mcp==1.28.1 fastmcp==3.1.0
      - run: pip install setuptools pytest==9.1.1 ruff==0.16.9 mypy==1.20.0
      - run: python/check.sh
      - name: Install actionlint
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$(go env GOPATH)/bin" >> "$GITHUB_PATH"
      - uses: mamba-org/setup-micromamba@v2
        id: editor
        with:
          environment-name: code-server
          create-args: --channel conda-forge code-server=4.114.0
          init-shell: none
      - name: Name that VS Code for the extension's tests
        run: echo "MCPWB_CODE_SERVER=$PREFIX/bin/code-server" >> "$GITHUB_ENV"
        env:
          PREFIX: ${{ steps.editor.outputs.environment-path }}
      - name: Fetch the official protocol schemas
        run: |
          git clone --depth 1 https://github.com/modelcontextprotocol/modelcontextprotocol "$RUNNER_TEMP/spec"
          mkdir "$RUNNER_TEMP/schemas"
          for folder in "$RUNNER_TEMP"/spec/schema/20*; do
            cp "$folder/schema.json" "$RUNNER_TEMP/schemas/$(basename "$folder").json"
          done
          (cd "$RUNNER_TEMP/spec/schema/2026-07-28/examples" &&
            jq -n 'reduce inputs as $example ({}; setpath(input_filename | split("/"); $example))' -- */*.json) \
            > "$RUNNER_TEMP/schemas/2026-07-28-examples.json"
          echo "MCPWB_SCHEMA_DIR=$RUNNER_TEMP/schemas" >> "$GITHUB_ENV"
      - run: test/fixtures/build-sdks.sh
      - name: Install the real hosts, and let the tests make a network namespace for them
        run: |
          test/fixtures/hosts/install.sh .cache "$MCPWB_NODE22"
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install Wine and Windows's Node
        run: |
          sudo apt-get update && sudo apt-get install -y --no-install-recommends wine wine64
          micromamba create --yes --prefix "$RUNNER_TEMP/windows" --platform win-64 --channel conda-forge nodejs=20
          echo "MCPWB_WINDOWS_NODE=$RUNNER_TEMP/windows/node.exe" >> "$GITHUB_ENV"
      - run: npm run test:interop
