#!/usr/bin/env bash
# Builds the fastest engine that this machine can, and copies it to OUTPUT. The build is profile-guided if an
# llvm-profdata of rustc's LLVM version is found, as after `rustup component add llvm-tools`, unless PGO=no.
#
# Usage: scripts/build.sh OUTPUT [CARGO ARGUMENT...]    in the repository's root
set -euo pipefail

output=$1
shift
out=${CARGO_TARGET_DIR:-target}
host=$(rustc --print host-tuple)
binary=bratec
[[ $host != *windows* ]] || binary=bratec.exe
build=(cargo build --release --locked --bin bratec "$@")

find_profdata() {
  local libraries version tool
  libraries=$(rustc --print target-libdir)
  version=$(rustc -vV | sed -n 's/^LLVM version: \([0-9]*\).*/\1/p')
  [[ $(ls "$libraries") == *profiler_builtins* ]] || return 1
  for tool in "$libraries/../bin/llvm-profdata" "llvm-profdata-$version" llvm-profdata; do
    [[ $("$tool" --version 2>/dev/null) != *"version $version."* ]] || { echo "$tool" && return; }
  done
  return 1
}

# RUSTFLAGS would replace the flags of .cargo/config.toml, and cannot hold a path with blanks. Naming the
# target keeps the flags from build scripts, and the result from target/release.
build_with() {
  local flags
  read -ra flags <<<"${RUSTFLAGS:-}"
  flags+=("$1")
  env -u RUSTFLAGS "${build[@]}" --target "$host" \
    --config "target.$host.rustflags=[$(printf "'''%s'''," "${flags[@]}")]"
}

if [ "${PGO:-}" = no ] || ! profdata=$(find_profdata); then
  [ "${PGO:-}" = no ] || echo "No matching llvm-profdata is installed, so the build is not profile-guided." >&2
  "${build[@]}"
  cp "$out/release/$binary" "$output"
  exit
fi

rm -rf "$out/profile"
mkdir -p "$out/profile"
# -W is the Windows spelling.
profile=$(cd "$out/profile" && { pwd -W 2>/dev/null || pwd; })
built=$out/$host/release/$binary

build_with "-Cprofile-generate=$profile"
"$built" bench >/dev/null
"$built" bench --depth 8 --option Tactical=true >/dev/null
# --sparse leaves out what never ran. Counted as cold, the code for other processors would be built for size.
"$profdata" merge --sparse --output "$profile/bratec.profdata" "$profile"/*.profraw
build_with "-Cprofile-use=$profile/bratec.profdata"
cp "$built" "$output"
