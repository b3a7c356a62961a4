#!/usr/bin/env bash
# Plays ENGINE against each PEER in turn, every opening with both colours.
#
# Usage: scripts/gauntlet.sh ENGINE OPENINGS.epd GAMES PEER...
# Environment: LIMIT (tc=4+0.04), HASH (64), JOBS (one for each core), PGN (a file for the games).
set -euo pipefail
source "$(dirname "$0")/match.sh"
[ $# -ge 4 ] || usage

for peer in "${@:4}"; do
  play "$2" -rounds $((($3 + 1) / 2)) ${PGN:+-pgnout "file=$PGN" timeleft=true} \
    -engine name=bratec "cmd=$1" -engine "name=$(basename "$peer")" "cmd=$peer" option.Threads=1 option.OwnBook=false
done
