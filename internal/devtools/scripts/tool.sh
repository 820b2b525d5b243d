#!/usr/bin/env bash
# Prints the path of a program that the checks need. It is installed from conda-forge into .tools/ on first use.
#
#   tool.sh cli        Terraform or OpenTofu 1.11 or later from PATH, or else the pinned Terraform
#   tool.sh NAME       one of the pinned programs below; for a provider, the folder that holds its versions
set -euo pipefail
tools=$(cd "$(dirname "$0")/../../.." && pwd)/.tools

name=${1:?usage: tool.sh NAME}
if [[ $name == cli ]]; then
  for program in terraform tofu; do
    if [[ $(CHECKPOINT_DISABLE=1 "$program" version 2>/dev/null) =~ \ v1\.([0-9]+)\. ]] && ((BASH_REMATCH[1] >= 11)); then
      command -v "$program"
      exit
    fi
  done
fi

case $name in
cli | terraform-1.15) package=terraform=1.15.5 path=bin/terraform ;;
terraform-1.11) package=terraform=1.11.2 path=bin/terraform ;;
opentofu-1.11) package=opentofu=1.11.5 path=bin/tofu ;;
golangci-lint) package=golangci-lint=2.12.2 path=bin/golangci-lint ;;
goreleaser) package=goreleaser=2.11.2 path=bin/goreleaser ;;
actionlint) package=actionlint=1.7.12 path=bin/actionlint ;;
shellcheck) package=shellcheck=0.11.0 path=bin/shellcheck ;;
terraform-provider-tls) package=terraform-provider-tls=4.3.0 path=plugins/registry.terraform.io/hashicorp/tls ;;
*)
  echo "tool.sh: unknown program $name" >&2
  exit 2
  ;;
esac

prefix=$tools/${package/=/-}
if [[ ! -x $prefix/$path ]]; then
  installer=$(command -v micromamba || command -v mamba || command -v conda || true)
  if [[ -z $installer ]] || ! "$installer" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$package" >&2; then
    if [[ $name == cli ]]; then
      echo "Install Terraform or OpenTofu 1.11 or later on PATH, or install micromamba so that one can be fetched." >&2
    else
      echo "Cannot install $package from conda-forge. Install micromamba, or put the program at $prefix/$path." >&2
    fi
    exit 1
  fi
fi
echo "$prefix/$path"
