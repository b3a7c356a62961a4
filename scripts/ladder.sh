#!/bin/bash
# Measures the ratings of UCI_Elo by games.
#   ladder.sh ENGINE OPENINGS.epd PAIRS step ELO...     each ELO against the level 200 below it
#   ladder.sh ENGINE OPENINGS.epd PAIRS anchor ELO...   each ELO against Stockfish 15.1 at the same UCI_Elo
# STOCKFISH names that program. Neither side's strength depends on the clock, so the games have none.
set -euo pipefail

if (($# < 5)) || [[ $4 != step && $4 != anchor ]]; then
  sed -n '2,5s/^# //p' "$0" >&2
  exit 2
fi
engine=$1 openings=$2 pairs=$3 kind=$4 stockfish=${STOCKFISH:-stockfish}
for program in fastchess "$engine" "$([[ $kind == step ]] && echo "$engine" || echo "$stockfish")"; do
  command -v "$program" >/dev/null || { echo "cannot find $program" >&2; exit 2; }
done

for elo in "${@:5}"; do
  if [[ $kind == step ]]; then
    rival=("cmd=$engine" "option.UCI_Elo=$((elo - 200))" depth=40)
  else
    # Stockfish settles on its move at this depth, and would only use up its time after it.
    depth=$(awk "BEGIN { print 1 + int((($elo - 1346.6) / 143.4) ^ (1 / 0.806)) }")
    rival=("cmd=$stockfish" "option.UCI_Elo=$elo" "depth=$depth")
  fi
  echo "$kind $elo"
  fastchess -engine name=tested "cmd=$engine" "option.UCI_Elo=$elo" depth=40 -engine name=rival "${rival[@]}" \
    -each tc=inf option.UCI_LimitStrength=true option.Hash=1 -openings "file=$openings" format=epd order=random \
    -resign movecount=4 score=600 twosided=true -draw movenumber=40 movecount=10 score=20 \
    -rounds "$pairs" -repeat -maxmoves 150 -concurrency "${JOBS:-1}" -ratinginterval 0 \
    -config "outname=${TMPDIR:-/tmp}/bratec-ladder.json" | grep -E '^(Elo|Games):|loses on|illegal|disconnect'
done
