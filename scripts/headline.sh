#!/usr/bin/env bash
# Measures the timed games, the speeds, the mates and the suites beside Stockfish of docs/benchmarks.md again. It needs quiet cores.
#
# Usage: scripts/headline.sh BRATEC STOCKFISH OPENINGS.epd SUITE_FOLDER
# Environment: GAMES (400), and those of gauntlet.sh.
set -euo pipefail
scripts=$(dirname "$0")
source "$scripts/match.sh"
[ $# -eq 4 ] || usage
games=${GAMES:-400}

"$scripts/measure.py" nps "$1" "$2"
"$scripts/measure.py" perft "$1" "$2"
"$scripts/measure.py" footprint "$1"
"$scripts/measure.py" threads "$1" --seconds 1
"$scripts/mates.py" "$1" "$4/matetrack.epd"
"$scripts/mates.py" "$2" "$4/matetrack.epd"
"$scripts/mates.py" "$1" "$4/matetrack.epd" --problems 80 --seconds 1.3 --threads 2
for run in wac:0.1 arasan2024:0.5 eet:0.5 hardtestpos-clean:0.5; do
  "$1" solve "$4/${run%:*}.epd" --time "${run#*:}" --hash 64 --jobs "${JOBS:-2}" --engine self --engine self --engine "$2" \
    --option 1:Tactical=false
done
"$scripts/gauntlet.sh" "$1" "$3" "$games" "$2"
LIMIT=tc=20+0.2 "$scripts/gauntlet.sh" "$1" "$3" $((games / 2)) "$2"
LIMIT=tc=2+0.02 JOBS=1 play "$3" -rounds $(((games + 1) / 2)) \
  -engine name=two "cmd=$1" option.Threads=2 -engine name=one "cmd=$1"
