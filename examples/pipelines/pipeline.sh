#!/usr/bin/env bash
# One step of a pipeline, on one root module. Each step can run on a fresh runner.
#
#   pipeline.sh plan ROOT     wait for the server; write ROOT/saved.tfplan, and ROOT/plan.txt and ROOT/paging.md for the review;
#                             exit 3 if after the plan an outage would reach nobody
#   pipeline.sh apply ROOT    apply ROOT/saved.tfplan, and confirm that the next plan is empty
#   pipeline.sh verify ROOT   wait for what ROOT reads when its variable verify_timeout is set, such as its checks;
#                             then run audit, and exit 3 if an outage would reach nobody
#   pipeline.sh drill ROOT    optional: page the team of the check in DRILL_CHECK, and exit 3 if that reaches nobody
#   pipeline.sh drift ROOT    exit 2 if the server differs from the configuration, 3 if a secret was rotated elsewhere,
#                             4 if the server holds objects that no state does, 5 if audit finds a gap.
#                             It reports all four, and exits with the first
#
# It takes SERVICERADAR_ENDPOINT and a credential; TERRAFORM, the CLI; and WAIT, the limit of each wait.
# Keep WAIT above the repository's sync interval: an edited repository does not sync until that is over.
# For drift, OTHER_STATES is the full path of a folder with the states of the server's other roots, and UNMANAGED_SKIP
# the kinds that are made by hand on purpose. That is users unless it is set, since single sign-on creates them.
set -euo pipefail

if [[ $# -ne 2 || ! $1 =~ ^(plan|apply|verify|drill|drift)$ ]]; then
  echo "usage: pipeline.sh plan|apply|verify|drill|drift ROOT" >&2
  exit 1
fi
step=$1 cli=${TERRAFORM:-terraform} wait=${WAIT:-15m}
# Given to the apply too, where the CLI refuses a plan that was saved with another endpoint.
endpoint=-var=endpoint=${SERVICERADAR_ENDPOINT:?is not set}
export TF_INPUT=0 TF_IN_AUTOMATION=1
cd -- "$2"

provider() {
  local installed=(.terraform/providers/*/*/serviceradar/*/*/terraform-provider-serviceradar*)
  "${installed[0]}" "$@"
}

wait_for_server() { provider check -wait "$wait"; }

# all_managed exits 4 if the server holds objects that no state does.
all_managed() {
  local status=0 states=(-state -) file
  if [[ -n ${OTHER_STATES:-} ]]; then
    for file in "$OTHER_STATES"/*; do states+=(-state "$file"); done
  fi
  "$cli" state pull | provider unmanaged -best-effort "${states[@]}" -skip "${UNMANAGED_SKIP-users}" || status=$?
  [[ $status -eq 3 ]] || return $((status > 0))
  echo "Drift: the server holds objects that no state does. They are listed above." >&2
  return 4
}

# no_gap exits 5 if an outage would reach nobody, or has reached nobody.
no_gap() {
  local status=0
  "$cli" state pull | provider audit -state - || status=$?
  [[ $status -eq 3 ]] || return $((status > 0))
  echo "Drift: the audit found a gap. It is listed above." >&2
  return 5
}

# not_rotated exits 3 after a rotation elsewhere. That plans no change, since only a person knows which material is right.
not_rotated() {
  local refreshed
  refreshed=$("$cli" show -json drift.tfplan) || return 1
  [[ $refreshed == *'"rotated_outside_terraform":true'* ]] || return 0
  echo "Drift: a secret was rotated outside Terraform. The warning above names it." >&2
  return 3
}

# empty_plan MEANING ARGUMENT... exits 2, saying what that means, if the plan has changes.
empty_plan() {
  local status=0
  "$cli" plan "$endpoint" -detailed-exitcode -lock-timeout="$wait" "${@:2}" || status=$?
  [[ $status -ne 2 ]] || echo "$1" >&2
  return "$status"
}

"$cli" init

case $step in
plan)
  rm -f saved.tfplan plan.txt paging.md
  wait_for_server
  "$cli" plan "$endpoint" -lock-timeout="$wait" -out=saved.tfplan
  "$cli" show -no-color saved.tfplan >plan.txt
  "$cli" show -json saved.tfplan | provider audit -plan - -markdown | tee paging.md
  ;;
apply)
  "$cli" apply "$endpoint" -lock-timeout="$wait" saved.tfplan
  empty_plan "The plan was applied, but the server still differs from the configuration."
  ;;
verify)
  # With changes pending, the CLI would put off the reads and nothing would be verified.
  # Unlike -var, the environment may set a variable that the root does not have.
  TF_VAR_verify_timeout=$wait empty_plan "Nothing was verified: the server differs from the configuration."
  "$cli" state pull | provider audit -state -
  echo "Verified."
  ;;
drill)
  provider drill -yes -timeout "$wait" -- "${DRILL_CHECK:?is not set: give the slug of a check}"
  ;;
drift)
  wait_for_server
  differs=0 rotated=0 unmanaged=0 gap=0
  empty_plan "Drift: the server differs from the configuration." -out=drift.tfplan || differs=$?
  [[ $differs -eq 0 || $differs -eq 2 ]] || exit "$differs"
  not_rotated || rotated=$?
  all_managed || unmanaged=$?
  no_gap || gap=$?
  for status in "$differs" "$rotated" "$unmanaged" "$gap"; do
    [[ $status -eq 0 ]] || exit "$status"
  done
  echo "No drift."
  ;;
esac
