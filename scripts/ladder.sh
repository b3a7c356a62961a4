#!/bin/bash
# Measures the ratings of UCI_Elo by games from the starting position, which the levels vary by themselves.
#   ladder.sh ENGINE PAIRS step ELO...     each ELO against the level 200 below it
#   ladder.sh ENGINE PAIRS anchor ELO...   each ELO against Stockfish at the same UCI_Elo
# An EPD file of openings may follow ENGINE. STOCKFISH names that program, and JOBS the games at once.
set -euo pipefail

openings=()
if [[ -f ${2:-} ]]; then
  openings=(-openings "file=$2" format=epd order=random)
  set -- "$1" "${@:3}"
fi
if (($# < 4)) || [[ $3 != step && $3 != anchor ]]; then
  sed -n '2,5s/^# //p' "$0" >&2
  exit 2
fi
engine=$1 pairs=$2 kind=$3
rival=$([[ $kind == step ]] && echo "$engine" || echo "${STOCKFISH:-stockfish}")
for program in fastchess "$engine" "$rival"; do
  command -v "$program" >/dev/null || { echo "cannot find $program" >&2; exit 2; }
done

# Neither side's strength depends on a clock, so the games have none.
for elo in "${@:4}"; do
  if [[ $kind == step ]]; then
    settings=("option.UCI_Elo=$((elo - 200))" depth=40)
  else
    # Stockfish picks its move at a low depth, but is stronger for the hash of its earlier, deeper searches.
    settings=("option.UCI_Elo=$elo" nodes=20000)
  fi
  # The lower levels lose won games, which is a part of their rating.
  adjudication=()
  ((elo < 2000)) || adjudication=(-resign movecount=4 score=600 twosided=true)
  echo "$kind $elo"
  fastchess -engine name=tested "cmd=$engine" "option.UCI_Elo=$elo" depth=40 -engine name=rival "cmd=$rival" "${settings[@]}" \
    -each tc=inf option.UCI_LimitStrength=true option.Hash=4 "${openings[@]}" "${adjudication[@]}" \
    -rounds "$pairs" -repeat -maxmoves 150 -concurrency "${JOBS:-1}" -ratinginterval 0 \
    -config "outname=${TMPDIR:-/tmp}/bratec-ladder.json" | grep -E '^(Elo|Games):|loses on|illegal|disconnect'
done
