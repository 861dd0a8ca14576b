name: MCP Workbench
description: Check an MCP server for conformance, host limits, breaking changes and failing tests, with JUnit, SARIF and a job summary.
branding:
  icon: check-circle
  color: green

inputs:
  check:
    description: Whether to run `mcp-workbench check`, which has all the checks as its parts. With no check or server named, it runs for a project with a workbench.config.yaml.
    default: "false"
  server-command:
    description: The program that starts a stdio server. Alone, it gets mcp-probe's conformance pack.
  server-args:
    description: Its arguments as one string. Quotes group words, and nothing is expanded.
  url:
    description: The server's URL. With server-command too, the server is started first. Alone, it gets the full conformance check.
  headers:
    description: "Headers for url, one `Name: value` on each line."
  suite:
    description: Suite files, folders or globs to run, one on each line. A server given here replaces their own.
  shard:
    description: Run only part i/n of the suites, as in 2/3.
  merge:
    description: A folder with the results of all shards, to be joined into one verdict.
  min-coverage:
    description: With suite or merge, fail below this percentage of the server's tools, resources and prompts.
  conformance:
    description: Whether to check the server against the whole specification.
    default: "false"
  lint:
    description: Whether to check which hosts will refuse or change the server's tools.
    default: "false"
  fuzz:
    description: Whether to call the tools of allow-tools with generated arguments, the same in every run.
    default: "false"
  allow-tools:
    description: The tools that check, conformance and fuzz may call, as names or globs with commas.
  baseline:
    description: A contract, from `mcp-workbench snapshot`. The step fails if the server breaks it. To accept findings, use accepted-findings.
  accepted-findings:
    description: A file from `mcp-workbench check --update-baseline`. The findings in it do not fail the step.
  protocol-version:
    description: The protocol revision to speak.
  strict:
    description: Whether warnings fail the step too.
    default: "false"
  working-directory:
    description: Where the commands run. Every other path starts from here.
    default: .
  results-dir:
    description: The folder for the JUnit, SARIF and JSON reports.
    default: mcp-probe-results
  upload-sarif:
    description: "Whether to send the findings to code scanning. The job needs `security-events: write`."
    default: "false"
  sarif-category:
    description: Tells the uploads apart when one commit has several.
    default: mcp-workbench
  version:
    description: A branch, tag or commit of MCP Workbench to build, or `source` for the copy that this action is in.
    default: source

outputs:
  results-dir:
    description: The absolute path of the folder with the reports.
    value: ${{ steps.check.outputs.results-dir }}
  sarif-file:
    description: The findings of all checks in one file that code scanning accepts. Empty if no check gave a report.
    value: ${{ steps.check.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - id: install
      name: Build MCP Workbench
      shell: bash
      run: node "$GITHUB_ACTION_PATH/action/install.mjs"
      env:
        MCPWB_INPUT_VERSION: ${{ inputs.version }}
        MCPWB_REPOSITORY: ${{ github.action_repository }}
    - id: check
      name: Check the server
      shell: bash
      run: node "$GITHUB_ACTION_PATH/action/check.mjs"
      env:
        MCPWB_HOME: ${{ steps.install.outputs.home }}
        MCPWB_INPUT_CHECK: ${{ inputs.check }}
        MCPWB_INPUT_SERVER_COMMAND: ${{ inputs.server-command }}
        MCPWB_INPUT_SERVER_ARGS: ${{ inputs.server-args }}
        MCPWB_INPUT_URL: ${{ inputs.url }}
        MCPWB_INPUT_HEADERS: ${{ inputs.headers }}
        MCPWB_INPUT_SUITE: ${{ inputs.suite }}
        MCPWB_INPUT_SHARD: ${{ inputs.shard }}
        MCPWB_INPUT_MERGE: ${{ inputs.merge }}
        MCPWB_INPUT_MIN_COVERAGE: ${{ inputs.min-coverage }}
        MCPWB_INPUT_CONFORMANCE: ${{ inputs.conformance }}
        MCPWB_INPUT_LINT: ${{ inputs.lint }}
        MCPWB_INPUT_FUZZ: ${{ inputs.fuzz }}
        MCPWB_INPUT_ALLOW_TOOLS: ${{ inputs.allow-tools }}
        MCPWB_INPUT_BASELINE: ${{ inputs.baseline }}
        MCPWB_INPUT_ACCEPTED_FINDINGS: ${{ inputs.accepted-findings }}
        MCPWB_INPUT_PROTOCOL_VERSION: ${{ inputs.protocol-version }}
        MCPWB_INPUT_STRICT: ${{ inputs.strict }}
        MCPWB_INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        MCPWB_INPUT_RESULTS_DIR: ${{ inputs.results-dir }}
        MCPWB_INPUT_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
        MCPWB_INPUT_SARIF_CATEGORY: ${{ inputs.sarif-category }}
    - name: Upload the findings
      if: ${{ !cancelled() && steps.check.outputs.upload-sarif == 'true' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
