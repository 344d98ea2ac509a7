"""Cuts a script down while it still shows the same kind of difference."""
from __future__ import annotations

import re
import time
from collections.abc import Iterator

from compare import Comparison, Difference, is_query
from engines import ClickHouse, Mergescope, Stalled

TOKEN = re.compile(r"'(?:\\.|[^'\\])*'|`[^`]*`|[\w.]+|\S")
OPTIONAL_CLAUSES = {"WHERE", "PREWHERE", "HAVING", "FINAL", "TTL", "CODEC", "DEFAULT", "PARTITION", "PRIMARY", "QUALIFY", "DISTINCT", "POPULATE"}
CLAUSES = OPTIONAL_CLAUSES | {"SELECT", "FROM", "GROUP", "ORDER", "BY", "LIMIT", "SETTINGS", "VALUES", "WITH", "UNION", "ENGINE", "UPDATE"}


class Shrinker:
    def __init__(self, clickhouse: ClickHouse, mergescope: Mergescope, difference: Difference, seconds: float) -> None:
        self.engines = clickhouse, mergescope
        self.best = difference
        self.deadline = time.monotonic() + seconds
        self.comparison: Comparison | None = None

    def shrink(self) -> Difference:
        # The last statement comes first: a query can be tried again without replaying what leads up to it.
        self.shrink_statement(len(self.best.script) - 1)
        for size in (8, 3, 2, 1, 1):
            for end in range(len(self.best.script) - 1, 0, -size):
                script = self.best.script
                self.attempt(script[: max(end - size, 0)] + script[end:])
        for column in dict.fromkeys(re.findall(r"\w+", " ".join(re.findall(r"INSERT INTO source \((.*?)\)", " ".join(self.best.script))))):
            self.attempt([without_column(sql, column) for sql in self.best.script])
        for index in reversed(range(len(self.best.script))):
            self.shrink_statement(index)
        return self.best

    def shrink_statement(self, index: int) -> None:
        tried: set[str] = set()
        while "FROM system." not in self.best.script[index]:
            script = self.best.script
            forms = {re.sub(r"(?<=[(\[]) ", "", sql) for sql in smaller_forms(script[index])}
            fresh = (sql for sql in sorted(forms, key=lambda sql: (len(sql), sql)) if sql not in tried and not tried.add(sql))
            if not any(self.attempt([*script[:index], sql, *script[index + 1 :]]) for sql in fresh):
                return

    def attempt(self, script: list[str]) -> bool:
        lacks_sync = any("SCHEDULE MERGE" in sql and "SYNC MERGES" not in following for sql, following in zip(script, script[1:]))
        if lacks_sync or time.monotonic() > self.deadline:
            return False
        try:
            found = self.last_difference(script)
        except Stalled:
            found = self.comparison = None
        if found and found.kind == self.best.kind and gist(found) == gist(self.best):
            self.best = found
            return True
        return False

    def last_difference(self, script: list[str]) -> Difference | None:
        *before, last = script
        if not (self.comparison and self.comparison.changes == before and not self.comparison.is_over):
            self.comparison = Comparison(*self.engines)
            for sql in before:
                if not (self.engines[0].can_run(sql) and self.comparison.run(sql)):
                    return None
        self.comparison.differences.clear()
        if is_query(last) or self.engines[0].can_run(last):
            self.comparison.run(last)
        return next(iter(self.comparison.differences), None)


def gist(difference: Difference) -> str:
    """Keeps one refusal or crash from shrinking into another."""
    return difference.actual["message"][:45] if difference.actual.get("error") in (48, "crash") else ""


def without_column(sql: str, column: str) -> str:
    """Stops an insert from writing a column, so that the table's definition can lose it."""
    insert = re.fullmatch(r"(INSERT INTO source )\((.*?)\)(.*? (?:VALUES|SELECT) )(.*?)((?: FROM numbers.*)?)", sql)
    if not insert or column not in (names := insert[2].split(", ")):
        return sql

    def rest(text: str) -> str:
        return ", ".join(item for name, item in zip(names, split_list(text)) if name != column)

    rows = rest(insert[4]) if insert[5] else ", ".join(f"({rest(row[1:-1])})" for row in split_list(insert[4]))
    return f"{insert[1]}({rest(insert[2])}){insert[3]}{rows}{insert[5]}"


def split_list(text: str) -> list[str]:
    depth, start, items = 0, 0, []
    for token in TOKEN.finditer(text + ","):
        depth += (token[0] in ("(", "[")) - (token[0] in (")", "]"))
        if token[0] == "," and depth == 0:
            items.append(text[start : token.start()].strip())
            start = token.end()
    return items


def smaller_forms(sql: str) -> Iterator[str]:
    """`sql` without a list item or a clause, or with a bracket replaced by one of its items. ORDER BY is never cut."""
    tokens = list(TOKEN.finditer(sql))
    levels: list[list[re.Match]] = [[]]
    for token in tokens:
        if token[0] in (")", "]") and len(levels) > 1:
            inside = levels.pop()
            opening = levels[-1][-1]
            start = re.search(r"\w*$", sql[: opening.start()]).start()
            items = yield from without_pieces(sql, inside, token.start())
            for first, last in items:
                item = sql[first:last].strip()
                yield sql[:start] + (item.rpartition(" AS ")[0] if sql[start:].startswith("CAST") else item) + sql[token.end() :]
        levels[-1].append(token)
        if token[0] in ("(", "["):
            levels.append([])
    yield from without_pieces(sql, levels[0], len(sql))


def without_pieces(sql: str, tokens: list[re.Match], end: int):
    """Yields `sql` without some of `tokens`, which lie at one depth, and returns the spans of their items."""
    words = [token for token in tokens if token[0] in CLAUSES]
    starts = [tokens[0].start()] if tokens else []
    items = []
    for index, start in enumerate(starts + [word.end() for word in words]):
        stop = words[index].start() if index < len(words) else end
        clause = words[index - 1][0] if index else ""
        if clause in OPTIONAL_CLAUSES:
            follows_by = index < len(words) and words[index][0] == "BY"
            clause_end = (words[index + 1].start() if index + 1 < len(words) else end) if follows_by else stop
            yield sql[: words[index - 1].start()] + sql[start if clause == "DISTINCT" else clause_end :]
        if clause == "SETTINGS" or (clause == "BY" and index > 1 and words[index - 2][0] == "ORDER"):
            continue
        cuts = [token for token in tokens if start <= token.start() < stop and token[0] in (",", "AND", "OR")]
        spans = list(zip([start] + [cut.end() for cut in cuts], [cut.start() for cut in cuts] + [stop]))
        items += [] if words else spans
        for (first, last), following in zip(spans, spans[1:]):
            yield sql[:first] + sql[following[0] :]
            yield sql[:last] + " " * (stop < end) + sql[stop:]
            yield sql[:start] + sql[following[0] :]
    return items
