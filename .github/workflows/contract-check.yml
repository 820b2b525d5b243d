# Asks a real server whether it still matches the contract. It only reads, and runs only where the repository has the
# variable SERVICERADAR_ENDPOINT. Give it one of the three credentials.
name: Contract check

on:
  schedule:
    - cron: "43 4 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  contract-check:
    if: vars.SERVICERADAR_ENDPOINT != ''
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make contract-check
        env:
          SERVICERADAR_ENDPOINT: ${{ vars.SERVICERADAR_ENDPOINT }}
          SERVICERADAR_CA_CERTIFICATE: ${{ vars.SERVICERADAR_CA_CERTIFICATE }}
          SERVICERADAR_CLIENT_CERTIFICATE: ${{ vars.SERVICERADAR_CLIENT_CERTIFICATE }}
          SERVICERADAR_CLIENT_KEY: ${{ secrets.SERVICERADAR_CLIENT_KEY }}
          SERVICERADAR_HEADERS: ${{ secrets.SERVICERADAR_HEADERS }}
          SERVICERADAR_API_KEY: ${{ secrets.SERVICERADAR_API_KEY }}
          SERVICERADAR_API_TOKEN: ${{ secrets.SERVICERADAR_API_TOKEN }}
          SERVICERADAR_CLIENT_ID: ${{ vars.SERVICERADAR_CLIENT_ID }}
          SERVICERADAR_CLIENT_SECRET: ${{ secrets.SERVICERADAR_CLIENT_SECRET }}
