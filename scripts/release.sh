#!/usr/bin/env bash
# Makes target/bratec-VERSION-TARGET.tar.gz: the binary, the licence, the manual and shell completions.
#
# Usage: scripts/release.sh [TARGET]    a Rust target triple, by default this machine's
set -euo pipefail
cd "$(dirname "$0")/.."

out=${CARGO_TARGET_DIR:-target}
target=${1:-$(rustc --print host-tuple)}
# The pages and completions come from a binary that runs here.
cargo build --release --locked --bin bratec
native=$out/release/bratec
binary=$native
if [ "$target" != "$(rustc --print host-tuple)" ]; then
  cargo build --release --locked --bin bratec --target "$target"
  binary=$out/$target/release/bratec
fi
[[ $target != *windows* ]] || binary=$binary.exe

name=$("$native" --version | tr ' ' -)-$target
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$stage/$name/completions"
cp -R "$binary" LICENSE README.md docs "$stage/$name"
"$native" manual "$stage/$name/man"
for script in bash:bratec.bash zsh:_bratec fish:bratec.fish powershell:_bratec.ps1; do
  "$native" completions "${script%:*}" >"$stage/$name/completions/${script#*:}"
done
tar -czf "$out/$name.tar.gz" -C "$stage" "$name"
echo "$out/$name.tar.gz"
