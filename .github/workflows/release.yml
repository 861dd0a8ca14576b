name: Release

on:
  push:
    tags: ["v*.*.*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Check the tag against the version
        run: |
          version=$(node -p "require('./package.json').version")
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but package.json says $version."
            exit 1
          fi
      - run: npm test
      - run: npm pack
      - run: npm run vsix
      - name: Run a suite from the installed tarball
        run: |
          npm install --global ./mcpwb-*.tgz
          mcp-workbench run examples/demo.yaml
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: |
            mcpwb-*.tgz
            mcp-workbench-vscode-*.vsix
          if-no-files-found: error

  # Apart, so that no dependency's code runs with the right to write.
  draft:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" ./*.tgz ./*.vsix --draft --verify-tag --title "$GITHUB_REF_NAME" --notes ""
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
