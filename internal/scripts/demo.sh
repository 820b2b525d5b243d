#!/usr/bin/env bash
# Takes examples/demo through its whole life against the emulator, and fails at the first unexpected result.
# It keeps to bash 3.2, which is what macOS has.
#
#   demo.sh CLI BINARY
set -euo pipefail

if [[ $# -ne 2 ]]; then
  echo "usage: demo.sh CLI BINARY" >&2
  exit 2
fi

fail() {
  printf '\nThe demo failed: %s\n' "$1" >&2
  exit 1
}

locate() {
  local found
  found=$(command -v -- "$1") || fail "cannot run $1"
  [[ $found == /* ]] || found=$PWD/$found
  printf '%s\n' "$found"
}

cli=$(locate "$1")
binary=$(locate "$2")
root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)

# Nothing of the user's may point the demo at a real server, or change what the CLI does.
for name in ${!SERVICERADAR_@} ${!TF_@} ${!TOFU_@}; do
  unset "$name"
done
export CHECKPOINT_DISABLE=1 TF_INPUT=0 TF_IN_AUTOMATION=1
bold='' plain=''
if [[ -t 1 && -z ${NO_COLOR:-} ]]; then
  bold=$'\033[1;36m' plain=$'\033[0m'
else
  export TF_CLI_ARGS=-no-color
fi

scratch=$(mktemp -d "${TMPDIR:-/tmp}/serviceradar-demo.XXXXXX")
scratch=$(CDPATH='' cd -- "$scratch" && pwd)
emulator=''
clean_up() {
  trap '' HUP INT PIPE TERM
  if [[ -n $emulator ]] && kill "$emulator" 2>/dev/null; then
    wait "$emulator" || true
  fi
  rm -rf -- "$scratch"
}
trap clean_up EXIT
trap 'exit 130' HUP INT PIPE TERM

heading() {
  printf '\n%s==> %s%s\n' "$bold" "$1" "$plain"
}

# expect TEXT COMMAND... shows a command and its output. It must succeed, and print the text.
expect() {
  local text=$1
  shift
  local typed="${1##*/} ${*:2}"
  printf '\n%s$ %s%s\n' "$bold" "$typed" "$plain"
  "$@" 2>&1 </dev/null | tee -i "$scratch/output" || fail "$typed did not succeed"
  grep -qF -- "$text" "$scratch/output" || fail "$typed did not print \"$text\""
}

start_emulator() {
  (cd "$root" && go build -ldflags '-s -w' -o "$scratch/emulator" ./internal/cmd/emulator)
  # In a process group of its own it outlives Ctrl-C, so that the CLI can finish a request and stop.
  set -m
  # On a real server a health probe keeps a secret in use for 300 s, and the destroy would wait for that.
  "$scratch/emulator" -address 127.0.0.1:0 -grant 1s -env-file "$scratch/settings" </dev/null >/dev/null &
  emulator=$!
  set +m
  until [[ -e $scratch/settings ]]; do
    kill -0 "$emulator" 2>/dev/null || fail "the emulator did not start"
    sleep 0.1
  done
  # shellcheck source=/dev/null
  source "$scratch/settings"
}

install_provider() {
  local version=0.0.1 # for a build that has none
  if [[ $("$binary" version) =~ [0-9]+\.[0-9]+\.[0-9]+ ]]; then
    version=${BASH_REMATCH[0]}
  fi
  HOME=$scratch APPDATA=$scratch "$root/internal/scripts/install.sh" "$binary" "$version" >/dev/null
  # Relative to each root module, so that no character of the scratch folder's path needs quoting.
  echo 'provider_installation {
    filesystem_mirror { path = "../.terraform.d/plugins" }
  }' >"$scratch/cli.tfrc"
  export TF_CLI_CONFIG_FILE=$scratch/cli.tfrc
}

# A second root module, with a copy of the state, stands for a person in ServiceRadar's UI.
edit_elsewhere() (
  cp -R "$scratch/demo" "$scratch/elsewhere" && cd "$scratch/elsewhere" &&
    echo 'resource "serviceradar_network_credential_rule" "lab" { tls_policy = "skip_verify" }' >override.tf &&
    "$cli" apply -auto-approve
)

heading "Start an emulated ServiceRadar, and install the provider in a scratch folder"
start_emulator
install_provider
echo "The emulator is at $SERVICERADAR_ENDPOINT."
mkdir "$scratch/demo"
cp "$root"/examples/demo/*.tf "$scratch/demo"
cd "$scratch/demo"
expect "successfully initialized" "$cli" init

heading "Save a plan of examples/demo, and apply it"
export TF_VAR_awx_token=example-token-one
expect "6 to add, 0 to change, 0 to destroy" "$cli" plan -out=demo.tfplan
expect "6 added, 0 changed, 0 destroyed" "$cli" apply demo.tfplan

heading "The next plan is empty"
expect "No changes." "$cli" plan -detailed-exitcode

heading "Someone switches off a rule's TLS verification. The plan shows the drift, and the apply repairs it"
edit_elsewhere >"$scratch/output" 2>&1 </dev/null || fail "cannot make the drift: $(cat "$scratch/output")"
expect '"skip_verify"' "$cli" plan -out=repair.tfplan
expect "0 added, 1 changed, 0 destroyed" "$cli" apply repair.tfplan

heading "Rotate the token: give the new one, and raise its version"
rotated_at=$("$cli" output -raw token_rotated_at)
export TF_VAR_awx_token=example-token-two
expect "0 added, 1 changed, 0 destroyed" "$cli" apply -auto-approve -var awx_token_version=2
[[ $("$cli" output -raw token_rotated_at) != "$rotated_at" ]] || fail "the server recorded no rotation"
if grep -q example-token terraform.tfstate*; then
  fail "the state holds a token"
fi
printf '\nNeither token is in the state.\n'

heading "Check this machine's access to the server"
expect "readable" "$binary" check

heading "Export the server as a root module, whose first plan only imports"
cd "$scratch"
expect "exported" "$binary" export -out exported
cd exported
expect "serviceradar_network_credential_secret." cat network_credential_rules.tf
"$cli" init >"$scratch/output" 2>&1 </dev/null || fail "cannot initialise the export: $(cat "$scratch/output")"
expect "6 to import, 0 to add, 0 to change, 0 to destroy" "$cli" plan

heading "Destroy everything"
cd "$scratch/demo"
expect "6 destroyed" "$cli" destroy -auto-approve -var awx_token_version=2

heading "Done. The emulator stops, and the scratch folder is removed"
