#!/usr/bin/env bash
# Puts release zips in the current folder's terraform.d/, where init looks first, and locks their checksums.
# Give the zip for the runners (linux_amd64 on HCP Terraform), and one for each platform that people run init on.
#
#   bundle.sh ZIP...
set -euo pipefail

address=terraform.local/serviceradar/serviceradar
if [[ $# -eq 0 ]]; then
  echo "usage: bundle.sh ZIP..." >&2
  exit 2
fi

platforms=()
for zip in "$@"; do
  if [[ ! ${zip##*/} =~ ^terraform-provider-serviceradar_[^_]+_([a-z]+_[a-z0-9]+)\.zip$ ]]; then
    echo "bundle.sh: $zip is not named as a release's zip is" >&2
    exit 2
  fi
  platforms+=("-platform=${BASH_REMATCH[1]}")
done

mkdir -p "terraform.d/plugins/$address"
cp -- "$@" "terraform.d/plugins/$address/"
# A plain init would record this machine's platform alone, and the runner would then refuse its own zip.
"${TERRAFORM:-terraform}" providers lock -fs-mirror=terraform.d/plugins "${platforms[@]}" "$address"
