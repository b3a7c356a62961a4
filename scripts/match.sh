# shellcheck shell=bash
# The conditions that all matches share. Sourced by sprt.sh and gauntlet.sh.

usage() {
  sed -n '2,/^set /s/^# \{0,1\}//p' "$0" >&2
  exit 2
}

# play OPENINGS [fastchess arguments]
play() {
  if ! command -v fastchess >/dev/null; then
    echo "fastchess is not on PATH; its source is at github.com/Disservin/fastchess" >&2
    exit 2
  fi
  fastchess "${@:2}" -each "${LIMIT:-tc=4+0.04}" "option.Hash=${HASH:-64}" \
    -openings "file=$1" format=epd order=random -srand 1 -repeat \
    -resign movecount=3 score=400 twosided=true -draw movenumber=34 movecount=8 score=10 \
    -concurrency "${JOBS:-$(getconf _NPROCESSORS_ONLN)}" -ratinginterval 50 -recover \
    -config "outname=${TMPDIR:-/tmp}/bratec-match.json"
}
