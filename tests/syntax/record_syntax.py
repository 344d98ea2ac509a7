#!/usr/bin/env python3
"""Record how ClickHouse reads each line of statements.txt and names each line of expressions.txt."""
from __future__ import annotations

import json
import sys
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent))
import record  # noqa: E402

COLUMNS = "1 AS a, 2 AS b, 3 AS c, 'x' AS s, [1, 2] AS r, (1, 2) AS t, toDate(0) AS d"


def sections(name: str) -> list[dict]:
    """Each line, with the first word of the comment above it."""
    entries, section = [], ""
    for line in (HERE / name).read_text().splitlines():
        if line.startswith("-- "):
            section = line.split()[1].strip(",").lower()
        else:
            entries.append({"sql": line, "section": section})
    return entries


def printed(entries: list[dict]) -> list[dict]:
    select = "SELECT formatQuerySingleLine(text) AS line, formatQuery(text) AS lines FORMAT JSONEachRow"
    steps = record.run([f"WITH unhex('{entry['sql'].encode().hex()}') AS text {select}" for entry in entries])
    answers = [{"error": step["error"]} if "error" in step else json.loads(step["out"]) for step in steps]
    return [entry | answer for entry, answer in zip(entries, answers)]


def named(entries: list[dict]) -> list[dict]:
    steps = record.run([f"SELECT {entry['sql']} FROM (SELECT {COLUMNS}) FORMAT JSONEachRow" for entry in entries])
    return [{"sql": entry["sql"], "name": next(iter(json.loads(step["out"])))} for entry, step in zip(entries, steps)]


def write(name: str, entries: list[dict]) -> None:
    (HERE / name).write_text("[\n" + ",\n".join(json.dumps(entry, ensure_ascii=False) for entry in entries) + "\n]\n")


if __name__ == "__main__":
    write("statements.json", printed(sections("statements.txt")))
    write("expressions.json", named(sections("expressions.txt")))
