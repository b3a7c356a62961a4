#!/bin/sh
# A GTP program for the referee's tests. As Black it runs its first argument at genmove; as White it passes.
echo "A banner that is not GTP"
while read -r command color _; do
    case "$command $color" in
        "genmove B") eval "$1" ;;
        "genmove W") printf '= pass\r\n\r\n' ;;
        "final_score ") printf '= B+1\n\n' ;;
        *) printf '=\n\n' ;;
    esac
done
