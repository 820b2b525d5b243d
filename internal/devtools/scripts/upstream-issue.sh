#!/usr/bin/env bash
# Runs a contract check, and keeps one GitHub issue up to date with its report: open while there is something to read,
# and closed otherwise.
#
#   upstream-issue.sh COMMAND...
set -euo pipefail
title="ServiceRadar differs from the contract"
report=$(mktemp)
trap 'rm -f "$report"' EXIT

status=0
"$@" >"$report" || status=$?
cat "$report" >>"${GITHUB_STEP_SUMMARY:-/dev/stdout}"
# Any other code means that nothing was compared, which must not close the issue.
((status <= 1)) || exit "$status"

# An issue's body holds 65,536 characters. The job summary has the rest.
truncate --size='<60000' "$report"
number=$(gh issue list --state open --search "in:title \"$title\"" --json number --jq '.[0].number // empty')
if ((status == 0)); then
  [[ -z $number ]] || gh issue close "$number" --comment "The contract agrees with ServiceRadar again."
elif [[ -n $number ]]; then
  gh issue edit "$number" --body-file "$report"
else
  gh issue create --title "$title" --body-file "$report"
fi
