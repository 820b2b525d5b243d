# Copy to .gitlab-ci.yml. A push to the default branch deploys QA and then production; a schedule checks for drift.
#
# Set PROVIDER_ZIP_URL for the project. Set these as protected variables, once with the scope qa and once with
# production: SERVICERADAR_ENDPOINT, SERVICERADAR_CLIENT_ID, SERVICERADAR_CLIENT_SECRET, TF_VAR_awx_token and, for a
# private CA, SERVICERADAR_CA_CERTIFICATE (of type Variable, not File). GitLab keeps the state.
workflow:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

stages: [qa, production]

default:
  image:
    name: hashicorp/terraform:1.15.5
    entrypoint: [""]
  before_script:
    - apk add --no-cache bash curl
    - curl -fsSLO --create-dirs --output-dir ~/.terraform.d/plugins/terraform.local/serviceradar/serviceradar "$PROVIDER_ZIP_URL"

variables:
  ROOT: examples/environments/$TARGET
  TF_HTTP_ADDRESS: $CI_API_V4_URL/projects/$CI_PROJECT_ID/terraform/state/$TARGET
  TF_HTTP_LOCK_ADDRESS: $TF_HTTP_ADDRESS/lock
  TF_HTTP_LOCK_METHOD: POST
  TF_HTTP_UNLOCK_ADDRESS: $TF_HTTP_ADDRESS/lock
  TF_HTTP_UNLOCK_METHOD: DELETE
  TF_HTTP_USERNAME: gitlab-ci-token
  TF_HTTP_PASSWORD: $CI_JOB_TOKEN

.qa:
  stage: qa
  variables: { TARGET: qa }

.production:
  stage: production
  variables: { TARGET: production }

.plan:
  rules:
    - if: $CI_PIPELINE_SOURCE != "schedule"
  environment: { name: $TARGET, action: prepare }
  script:
    - examples/pipelines/pipeline.sh plan "$ROOT"
  artifacts:
    when: always # paging.md says why a plan that opens a gap has failed
    paths: [$ROOT/saved.tfplan, $ROOT/plan.txt, $ROOT/paging.md]
    access: developer
    expire_in: 3 days

.apply:
  rules:
    - if: $CI_PIPELINE_SOURCE != "schedule"
      when: manual
      allow_failure: false
  environment: { name: $TARGET }
  resource_group: $TARGET
  script:
    - examples/pipelines/pipeline.sh apply "$ROOT"

.verify:
  rules:
    - if: $CI_PIPELINE_SOURCE != "schedule"
  environment: { name: $TARGET, action: verify }
  script:
    - examples/pipelines/pipeline.sh verify "$ROOT"

# It pages real people, so it runs only in a pipeline that is given DRILL_CHECK, and only when someone starts it.
.drill:
  rules:
    - if: $DRILL_CHECK && $CI_PIPELINE_SOURCE != "schedule"
      when: manual
      allow_failure: true
  environment: { name: $TARGET, action: verify }
  script:
    - examples/pipelines/pipeline.sh drill "$ROOT"

.drift:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  environment: { name: $TARGET, action: verify }
  needs: []
  script:
    - examples/pipelines/pipeline.sh drift "$ROOT"

plan-qa: { extends: [.plan, .qa] }
apply-qa: { extends: [.apply, .qa], needs: [plan-qa] }
verify-qa: { extends: [.verify, .qa], needs: [apply-qa] }
drill-qa: { extends: [.drill, .qa], needs: [verify-qa] }
drift-qa: { extends: [.drift, .qa] }

plan-production: { extends: [.plan, .production], needs: [verify-qa] }
apply-production: { extends: [.apply, .production], needs: [plan-production] }
verify-production: { extends: [.verify, .production], needs: [apply-production] }
drill-production: { extends: [.drill, .production], needs: [verify-production] }
drift-production: { extends: [.drift, .production] }
