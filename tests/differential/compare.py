"""What counts as a difference."""
from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass

from engines import ClickHouse, Mergescope


@dataclass
class Difference:
    script: list[str]
    """Ends with the statement that was answered differently."""
    kind: str
    expected: dict
    actual: dict

    def report(self) -> str:
        answers = [f"ClickHouse: {describe(self.expected, self.actual)}", f"Mergescope: {describe(self.actual, self.expected)}"]
        comments = "".join(f"-- {line}\n" for answer in answers for line in answer.splitlines()[:6])
        return "".join(f"{sql};\n" for sql in self.script) + comments


def describe(answer: dict, other: dict) -> str:
    """The error, or the lines that the other answer lacks, or else all of them."""
    if "error" in answer:
        return f"error {answer['error']} {answer.get('message') or answer.get('name', '')}"
    lines, others = (Counter(each.get("out", "").splitlines()) for each in (answer, other))
    return "\n".join(["", *(lines if lines == others else lines - others).elements()]) or "nothing more"


def is_query(sql: str) -> bool:
    return bool(re.match(r"SELECT|WITH|EXPLAIN|DESCRIBE|SHOW|\(", sql))


def kind_of_difference(expected: dict, actual: dict) -> str | None:
    if "error" in expected or "error" in actual:
        codes = expected.get("error", "success"), actual.get("error", "success")
        return None if codes[0] == codes[1] else "{} became {}".format(*codes)
    theirs, ours = (answer.get("out", "").split("\n") for answer in (expected, actual))
    if theirs[0] == "" and len(theirs) > 3:
        # With totals and no rows, ClickHouse writes the header last.
        theirs = theirs[2:4] + theirs[:2] + theirs[4:]
    if theirs[:2] != ours[:2]:
        return "names" if theirs[:1] != ours[:1] else "types"
    if sorted(theirs) != sorted(ours):
        return "rows"
    return "order" if expected.get("ordered") and theirs != ours else None


class Comparison:
    """Runs one script on both engines, a statement at a time."""

    def __init__(self, clickhouse: ClickHouse, mergescope: Mergescope) -> None:
        self.clickhouse, self.mergescope = clickhouse, mergescope
        self.changes: list[str] = []
        self.differences: list[Difference] = []
        self.compared = self.failed = 0
        self.is_over = False
        clickhouse.reset()
        mergescope.reset()

    def run(self, sql: str) -> bool:
        """Whether the statement succeeded in ClickHouse."""
        if self.is_over:
            return False
        expected, actual = self.clickhouse.ask(sql), self.mergescope.ask(sql)
        if "error" in actual and (merge := re.match(r"SYSTEM SCHEDULE MERGE (\w+)", sql)):
            # ClickHouse has only queued it. If its merge fails too, it retries for ever, and the script is left out.
            self.clickhouse.ask(f"SYSTEM SYNC MERGES {merge[1]}")
        self.compared += 1
        self.failed += "error" in expected
        if kind := kind_of_difference(expected, actual):
            self.differences.append(Difference([*self.changes, sql], kind, expected, actual))
        if not is_query(sql):
            self.changes.append(sql)
        # What a failed insert or mutation leaves behind is unspecified, and after a difference the states have parted.
        leaves_doubt = "error" in expected and re.match(r"INSERT|DELETE|ALTER TABLE \w+ (UPDATE|DELETE|MODIFY COLUMN)", sql)
        self.is_over = bool(leaves_doubt or (kind and not is_query(sql)) or actual.get("error") == "crash")
        return "error" not in expected
