# Copy to .github/workflows/. A push to main deploys QA; production is started by hand.
#
# It uses four GitHub environments: qa-plan, qa, production-plan and production. Require reviewers on qa and
# production, and limit all four to the main branch. Each holds the variables and secrets that are named below.
name: Deploy

on:
  push:
    branches: [main]
  workflow_dispatch:
    inputs:
      environment:
        description: What to deploy
        type: choice
        options: [qa, production]
      drill:
        description: The slug of a check whose team a fire drill pages afterwards
        type: string

permissions:
  contents: read

concurrency: deploy-${{ inputs.environment || 'qa' }}

env:
  ROOT: examples/environments/${{ inputs.environment || 'qa' }}

jobs:
  plan:
    runs-on: ubuntu-latest
    environment: ${{ inputs.environment || 'qa' }}-plan
    steps:
      - &checkout
        uses: actions/checkout@v5
        with:
          persist-credentials: false
      - &terraform
        uses: hashicorp/setup-terraform@v3
        with:
          terraform_version: 1.15.5
          terraform_wrapper: false # it would turn exit code 2 into success
      - &provider
        name: Put the provider's zip where init finds it
        run: curl -fsSLO --create-dirs --output-dir ~/.terraform.d/plugins/terraform.local/serviceradar/serviceradar "$ZIP_URL"
        env:
          ZIP_URL: ${{ vars.PROVIDER_ZIP_URL }}
      - run: examples/pipelines/pipeline.sh plan "$ROOT"
        env: &settings
          SERVICERADAR_ENDPOINT: ${{ vars.SERVICERADAR_ENDPOINT }}
          SERVICERADAR_CA_CERTIFICATE: ${{ vars.SERVICERADAR_CA_CERTIFICATE }}
          SERVICERADAR_CLIENT_ID: ${{ vars.SERVICERADAR_CLIENT_ID }}
          SERVICERADAR_CLIENT_SECRET: ${{ secrets.SERVICERADAR_CLIENT_SECRET }}
          TF_VAR_awx_token: ${{ secrets.AWX_TOKEN }}
          TF_HTTP_ADDRESS: ${{ vars.STATE_ADDRESS }}
          TF_HTTP_LOCK_ADDRESS: ${{ vars.STATE_ADDRESS }}
          TF_HTTP_UNLOCK_ADDRESS: ${{ vars.STATE_ADDRESS }}
          TF_HTTP_USERNAME: ${{ vars.STATE_USERNAME }}
          TF_HTTP_PASSWORD: ${{ secrets.STATE_PASSWORD }}
      - name: Publish who is told after the plan, above all when that has failed the job
        if: ${{ !cancelled() && hashFiles(format('{0}/paging.md', env.ROOT)) != '' }}
        run: cat "$ROOT/paging.md" >>"$GITHUB_STEP_SUMMARY"
      - name: Publish the plan for review
        # Indented, so that nothing in an object's name is read as Markdown.
        run: sed 's/^/    /' "$ROOT/plan.txt" >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: plan
          path: ${{ env.ROOT }}/saved.tfplan
          if-no-files-found: error
          retention-days: 3

  apply:
    needs: plan
    runs-on: ubuntu-latest
    environment: ${{ inputs.environment || 'qa' }}
    steps:
      - *checkout
      - *terraform
      - *provider
      - uses: actions/download-artifact@v5
        with:
          name: plan
          path: ${{ env.ROOT }}
      - run: examples/pipelines/pipeline.sh apply "$ROOT"
        env: *settings

  verify:
    needs: apply
    runs-on: ubuntu-latest
    environment: ${{ inputs.environment || 'qa' }}-plan
    steps:
      - *checkout
      - *terraform
      - *provider
      - run: examples/pipelines/pipeline.sh verify "$ROOT"
        env: *settings

  # It pages real people, so it runs only when whoever starts the workflow names a check.
  drill:
    needs: verify
    if: inputs.drill != ''
    runs-on: ubuntu-latest
    environment: ${{ inputs.environment || 'qa' }}
    env:
      DRILL_CHECK: ${{ inputs.drill }}
    steps:
      - *checkout
      - *terraform
      - *provider
      - run: examples/pipelines/pipeline.sh drill "$ROOT"
        env: *settings
