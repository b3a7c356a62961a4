#!/usr/bin/env python3
"""Draws docs/threads.svg from the simulated matches in the table of docs/benchmarks.md."""

import math
import re
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"
ROW = re.compile(r"\| Simulated \| (\d+)(, .*?)? \| (\d+|As many.*?) \|.*\| ([+−]?\d+) ± (\d+) \|")
LEFT, RIGHT, TOP, BOTTOM = 60, 620, 50, 330

# For each number of threads, the Elo over one thread and its margin.
Curve = dict[int, tuple[float, float]]


def read_curves(page: str) -> tuple[Curve, Curve, Curve]:
    """Young Brothers Wait, Lazy SMP, and one thread with eight times the time."""
    ybw: Curve = {1: (0, 0)}
    lazy, longer = dict(ybw), dict(ybw)
    for threads, more_time, opponent, gain, error in ROW.findall(page):
        count, elo, margin = int(threads), float(gain.replace("−", "-")), float(error)
        if more_time:
            longer[8] = (elo, margin)
        elif opponent.endswith("Lazy SMP"):
            lazy[count] = (ybw[count][0] - elo, math.hypot(ybw[count][1], margin))
        else:
            base, base_margin = ybw[int(opponent)]
            ybw[count] = (base + elo, math.hypot(base_margin, margin))
    return ybw, lazy, longer


def draw(curves: list[tuple[str, str, Curve]]) -> str:
    highest = 100 * math.ceil(max(sum(point) for *_, curve in curves for point in curve.values()) / 100)
    doublings = int(math.log2(max(count for *_, curve in curves for count in curve)))

    def x(threads: int) -> int:
        return round(LEFT + (RIGHT - LEFT) * math.log2(threads) / doublings)

    def y(elo: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * elo / highest)

    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 660 380" font-family="sans-serif">',
        '<rect width="100%" height="100%" fill="white"/><g font-size="13" text-anchor="middle">',
        f'<text x="{(LEFT + RIGHT) // 2}" y="28">Elo over one thread, simulated, with 95% intervals</text>',
        f'<text x="{(LEFT + RIGHT) // 2}" y="{BOTTOM + 40}">threads</text>',
    ]
    for elo in range(0, highest + 1, 100):
        parts.append(f'<path d="M{LEFT} {y(elo)}H{RIGHT}" stroke="lightgray"/>')
        parts.append(f'<text x="{LEFT - 8}" y="{y(elo) + 4}" text-anchor="end">{elo}</text>')
    parts += [f'<text x="{x(2**n)}" y="{BOTTOM + 20}">{2**n}</text>' for n in range(doublings + 1)]
    for index, (name, colour, curve) in enumerate(curves):
        # Each curve is shifted a little, so that the intervals do not hide each other.
        points = [(x(count) + 3 * index, *curve[count]) for count in sorted(curve)]
        line = "L".join(f"{at} {y(elo)}" for at, elo, _ in points)
        bars = "".join(f"M{at} {y(elo - margin)}V{y(elo + margin)}" for at, elo, margin in points)
        parts.append(f'<path d="M{line}{bars}" fill="none" stroke="{colour}" stroke-width="2"/>')
        place = f'x="{RIGHT}" y="{BOTTOM - 50 + 18 * index}" text-anchor="end"'
        parts.append(f'<text {place} fill="{colour}">{name}</text>')
    return "\n".join([*parts, "</g></svg>\n"])


def main() -> None:
    ybw, lazy, longer = read_curves((DOCS / "benchmarks.md").read_text(encoding="utf-8"))
    curves = [
        ("Young Brothers Wait", "steelblue", ybw),
        ("Lazy SMP", "chocolate", lazy),
        ("One thread with as many times the time", "gray", longer),
    ]
    (DOCS / "threads.svg").write_text(draw(curves), encoding="utf-8")


if __name__ == "__main__":
    main()
