#!/usr/bin/env bash
# Tests whether NEW is stronger than OLD, by a sequential probability ratio test.
#
# Usage: scripts/sprt.sh NEW OLD OPENINGS.epd [more fastchess arguments]
# Environment: LIMIT (tc=4+0.04; or nodes=20000, which needs no quiet machine), ELO0 (0), ELO1 (15),
# JOBS (one for each core), NEW_OPTIONS and OLD_OPTIONS (such as "option.Threads=2").
set -euo pipefail
source "$(dirname "$0")/match.sh"
[ $# -ge 3 ] || usage

read -ra new_options <<<"${NEW_OPTIONS:-}"
read -ra old_options <<<"${OLD_OPTIONS:-}"
play "$3" -rounds 100000 \
  -engine name=new "cmd=$1" "${new_options[@]}" \
  -engine name=old "cmd=$2" "${old_options[@]}" \
  -sprt "elo0=${ELO0:-0}" "elo1=${ELO1:-15}" alpha=0.05 beta=0.05 model=logistic "${@:4}"
