#!/usr/bin/env python3
"""Prints the licence notices of the crates that are compiled into some of this workspace's programs."""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
NOTICE = re.compile(r"licen[cs]e|copying|copyright|notice|unlicense", re.IGNORECASE)
RULE = "=" * 79
PREFACE = """Bratec is under the licence in the file LICENSE. It is built with Rust's standard library (MIT OR
Apache-2.0, copyright the Rust project's contributors) and with the crates below. Their notices follow the list.
"""

Crate = dict[str, Any]


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, encoding="utf-8")


def linked_crates(packages: list[str], target: str) -> list[Crate]:
    """`cargo tree` knows which crates a build takes, and `cargo metadata` where they are."""
    selection = [f"--package={package}" for package in packages]
    tree = cargo("tree", *selection, f"--target={target}", "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates = json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={target}"))["packages"]
    return [
        crate for crate in crates if crate["source"] and (crate["name"], "v" + crate["version"]) in linked
    ]


def notices(crate: Crate) -> list[str]:
    """Those in folders count too: they belong to code or data that the crate has taken from elsewhere."""
    folder = Path(crate["manifest_path"]).parent
    files = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".rs"]
    named = [path for path in sorted(files) if any(map(NOTICE.match, path.relative_to(folder).parts))]
    return [path.read_text(encoding="utf-8", errors="replace").strip() for path in named]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", help="a Rust target triple")
    parser.add_argument("packages", nargs="+")
    arguments = parser.parse_args()

    lines = [PREFACE]
    holders: dict[str, list[str]] = defaultdict(list)
    for crate in linked_crates(arguments.packages, arguments.target):
        name, texts = f"{crate['name']} {crate['version']}", notices(crate)
        if not texts and not crate["license"]:
            sys.exit(f"{name} names no licence")
        # A crate that ships no notice is credited as its manifest has it.
        credit = [] if texts else [*crate["authors"], crate["repository"]]
        lines.append(", ".join(filter(None, [name, crate["license"], *credit])))
        for text in dict.fromkeys(texts):
            holders[text].append(name)
    lines += [f"\n{RULE}\n{', '.join(names)}\n{RULE}\n\n{text}" for text, names in holders.items()]
    sys.stdout.buffer.write("\n".join([*lines, ""]).encode())


if __name__ == "__main__":
    main()
