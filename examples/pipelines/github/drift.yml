# Copy to .github/workflows/. It uses the environments that deploy.yml describes, and needs no secret material.
name: Drift

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  drift:
    strategy:
      fail-fast: false
      matrix:
        environment: [qa, production]
    runs-on: ubuntu-latest
    environment: ${{ matrix.environment }}-plan
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_version: 1.15.5
          terraform_wrapper: false # it would turn exit code 2 into success
      - name: Put the provider's zip where init finds it
        run: curl -fsSLO --create-dirs --output-dir ~/.terraform.d/plugins/terraform.local/serviceradar/serviceradar "$ZIP_URL"
        env:
          ZIP_URL: ${{ vars.PROVIDER_ZIP_URL }}
      - run: examples/pipelines/pipeline.sh drift "$ROOT"
        env:
          ROOT: examples/environments/${{ matrix.environment }}
          SERVICERADAR_ENDPOINT: ${{ vars.SERVICERADAR_ENDPOINT }}
          SERVICERADAR_CA_CERTIFICATE: ${{ vars.SERVICERADAR_CA_CERTIFICATE }}
          SERVICERADAR_CLIENT_ID: ${{ vars.SERVICERADAR_CLIENT_ID }}
          SERVICERADAR_CLIENT_SECRET: ${{ secrets.SERVICERADAR_CLIENT_SECRET }}
          TF_HTTP_ADDRESS: ${{ vars.STATE_ADDRESS }}
          TF_HTTP_LOCK_ADDRESS: ${{ vars.STATE_ADDRESS }}
          TF_HTTP_UNLOCK_ADDRESS: ${{ vars.STATE_ADDRESS }}
          TF_HTTP_USERNAME: ${{ vars.STATE_USERNAME }}
          TF_HTTP_PASSWORD: ${{ secrets.STATE_PASSWORD }}
