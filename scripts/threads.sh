#!/usr/bin/env bash
# Plays matches between numbers of simulated threads, at equal virtual time. The results repeat exactly.
#
# Usage: scripts/threads.sh ENGINE OPENINGS.epd PLAYER:PLAYER...
# ENGINE is built with `--features simulation`. A PLAYER is ybwN or lazyN for N threads, or timeN for one thread with N
# times the time: for example, ybw8:time1 or ybw32:lazy32.
# Environment: GAMES (300), NODES (2500 a thread and move), HASH (16), JOBS (one for each core).
set -euo pipefail
source "$(dirname "$0")/match.sh"
[ $# -ge 3 ] || usage
engine=$1 nodes=${NODES:-2500} games=${GAMES:-300}

# Adds a player to fastchess's arguments.
enter() {
  [[ $1 =~ ^(ybw|lazy|time)([1-9][0-9]*)$ ]] || usage
  local count=${BASH_REMATCH[2]}
  players+=(-engine "name=$1" "cmd=$engine" option.Simulation=1)
  case ${BASH_REMATCH[1]} in
    ybw) players+=("nodes=$nodes" "option.Threads=$count") ;;
    lazy) players+=("nodes=$nodes" "option.Threads=$count" "option.Parallel Search=LazySMP") ;;
    time) players+=("nodes=$((nodes * count))") ;;
  esac
}

for pair in "${@:3}"; do
  players=()
  enter "${pair%:*}"
  enter "${pair#*:}"
  LIMIT=proto=uci HASH=${HASH:-16} play "$2" -rounds $(((games + 1) / 2)) "${players[@]}"
done
