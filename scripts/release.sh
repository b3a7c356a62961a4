#!/usr/bin/env bash
# Makes target/bratec-VERSION-TARGET.tar.gz, or .zip for Windows: the engine, the Go and Gomoku programs, the
# licences, the manual and shell completions. It needs Python 3.
#
# Usage: scripts/release.sh [TARGET]    a Rust target triple, by default this machine's
set -euo pipefail
cd "$(dirname "$0")/.."

out=${CARGO_TARGET_DIR:-target}
host=$(rustc --print host-tuple)
target=${1:-$host}
suffix() { [[ $1 != *windows* ]] || echo .exe; }
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# The pages and completions come from an engine that runs here. Only such a one can be profiled.
native=$stage/bratec$(suffix "$host")
build=(cargo build --release --locked --target "$target" -p bratec-go -p bratec-gomoku)
built=$out/$target/release
if [ "$target" = "$host" ]; then
  scripts/build.sh "$native"
  engine=$native
else
  PGO=no scripts/build.sh "$native"
  build+=(-p bratec)
  engine=$built/bratec$(suffix "$target")
fi
"${build[@]}"

name=$("$native" --version | tr ' ' -)-$target
mkdir -p "$stage/$name/completions"
cp -R "$engine" "$built"/{bratec-go,pbrain-bratec}"$(suffix "$target")" LICENSE README.md CHANGELOG.md CONTRIBUTING.md docs "$stage/$name"
"$(command -v python3 || echo python)" scripts/licences.py "$target" bratec bratec-go bratec-gomoku \
  >"$stage/$name/LICENSE-THIRD-PARTY"
"$native" manual "$stage/$name/man"
for script in bash:bratec.bash zsh:_bratec fish:bratec.fish powershell:_bratec.ps1; do
  "$native" completions "${script%:*}" >"$stage/$name/completions/${script#*:}"
done

if [[ $target != *windows* ]]; then
  archive=$name.tar.gz pack=(tar -czf)
elif hash zip 2>/dev/null; then
  archive=$name.zip pack=(zip -qr)
else
  archive=$name.zip pack=(7z a -bso0)
fi
(cd "$stage" && "${pack[@]}" "$archive" "$name")
mv "$stage/$archive" "$out"
echo "$out/$archive"
