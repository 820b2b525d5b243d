#!/usr/bin/env bash
# Copies the provider into the folder that Terraform and OpenTofu both search without any setting.
#
#   install.sh BINARY VERSION
set -euo pipefail

if [[ $# -ne 2 ]]; then
  echo "usage: install.sh BINARY VERSION" >&2
  exit 2
fi
binary=$1 version=$2
address=terraform.local/serviceradar/serviceradar

# The CLIs pass over a folder with any other name, and then report only that they found no provider.
if [[ ! $version =~ ^[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]]; then
  echo "install.sh: the version must be like 1.2.3, with no v in front; got $version" >&2
  exit 2
fi

os=$(uname -s | tr '[:upper:]' '[:lower:]') plugins=$HOME/.terraform.d/plugins suffix=''
case $os in
mingw* | msys* | cygwin*) os=windows plugins=$APPDATA/terraform.d/plugins suffix=.exe ;;
esac
arch=$(uname -m)
case $arch in
x86_64) arch=amd64 ;;
aarch64) arch=arm64 ;;
esac

folder=$plugins/$address/$version/${os}_$arch
target=$folder/terraform-provider-serviceradar$suffix
replaced=false
if [[ -e $target ]] && ! cmp -s -- "$binary" "$target"; then
  replaced=true
fi

# A rename, since a running provider cannot be written over. The copy waits outside the folder that gets checksummed.
mkdir -p -- "$plugins"
staged=$(mktemp "$plugins/.serviceradar.XXXXXX")
trap 'rm -f -- "$staged"' EXIT
cp -- "$binary" "$staged"
chmod 755 "$staged"
mkdir -p -- "$folder"
mv -f -- "$staged" "$target"

cat <<EOF
Installed $address $version. Use it with:

  terraform {
    required_providers {
      serviceradar = { source = "$address" }
    }
  }

The same binary tests a connection and exports a server:

  $(printf %q "$target") check
  $(printf %q "$target") export -out DIR
EOF

if $replaced; then
  cat <<EOF

This replaced a different build of $version. Where a folder was initialised with that one, take the provider's
block out of .terraform.lock.hcl and run init again.
EOF
fi

for settings in "${TF_CLI_CONFIG_FILE:-$HOME/.terraformrc}" "$HOME/.tofurc"; do
  if grep -qs '^[[:space:]]*provider_installation' "$settings"; then
    cat <<EOF

$settings has a provider_installation block, so the CLI searches only what that lists. It needs:

  filesystem_mirror { path = "$plugins" }

and, in any direct block, exclude = ["terraform.local/*/*"].
EOF
  fi
done
