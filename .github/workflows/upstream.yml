# Compares ServiceRadar's repository with the contract each week, and keeps one issue up to date with the report.
name: Upstream

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency: upstream

jobs:
  compare:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      issues: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Clone ServiceRadar, with its history
        run: git clone --filter=blob:none https://github.com/carverauto/serviceradar "$RUNNER_TEMP/serviceradar"
      - name: Compare, and update the issue
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          go build -o "$RUNNER_TEMP/contract-check" ./internal/devtools/cmd/contract-check
          internal/devtools/scripts/upstream-issue.sh "$RUNNER_TEMP/contract-check" -upstream "$RUNNER_TEMP/serviceradar"
