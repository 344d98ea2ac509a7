"""Materialized views and their targets.

A view that groups also sorts, because the order of groups decides the names of the parts that it writes.
"""
from __future__ import annotations

from dataclasses import dataclass, field
from random import Random

from aggregates import Aggregate, random_aggregate
from datatypes import Column
from expressions import Expressions
from tables import Table


@dataclass
class View:
    select: str
    engine: str
    keys: list[str]
    states: dict[str, Aggregate] = field(default_factory=dict)


def random_view(random: Random, source: Table, lookup: Table) -> View:
    if source.states:
        return coarser_rollup(random, source)
    columns, tables = source.columns[:], source.name
    roll = random.random()
    if roll < 0.15 and any(column.name == "k" for column in columns):
        tables += f" {random.choice(['LEFT', 'LEFT ANY'])} JOIN lookup ON toUInt8({source.name}.k) = lookup.ref"
        columns += lookup.columns
    elif roll < 0.3:
        tables += f" {random.choice(['', 'LEFT '])}ARRAY JOIN {Expressions(random, columns).of('plain_ints', 1)} AS item"
        columns.append(Column("item", "Int16"))
    elif roll < 0.4:
        tables = f"(SELECT {', '.join(column.name for column in columns)} FROM {tables} WHERE {Expressions(random, columns).of('bool', 1)})"
    elif roll < 0.45 and columns[0].name == "id":
        # Without the LIMIT, ClickHouse's optimizer may drop the sort.
        tables = f"(SELECT id, tag, ts, sum(amount) OVER (PARTITION BY k ORDER BY id) AS running FROM {tables} ORDER BY id LIMIT 1000)"
        columns = [columns[0], columns[2], columns[3], Column("running", columns[4].type)]
    expressions = Expressions(random, columns)
    if random.random() < 0.35:
        tables += f" WHERE {expressions.of('bool')}"
    # Each level has its own names, since an alias would hide the column that it is computed from.
    prefix = source.name[0] + source.name[-1]
    keys = {f"{prefix}_key{index}": expressions.of("key", 1) for index in range(random.randint(1, 2))}
    items = [f"{expression} AS {name}" for name, expression in keys.items()]
    values = [f"{prefix}_value{index}" for index in range(random.randint(1, 4))]
    grouping = f" GROUP BY {', '.join(keys)} ORDER BY {', '.join(keys)}"
    kind, states = random.choice(["states", "states", "simple", "sums", "rows"]), {}
    if kind == "states":
        states = {name: random_aggregate(expressions, order_is_fixed="JOIN lookup" not in tables) for name in values}
        items += [f"{aggregate.call('State')} AS {name}" for name, aggregate in states.items()]
        engine = "AggregatingMergeTree"
    elif kind == "simple":
        calls = ["sumSimpleState(<number>)", "{min|max|any|anyLast}SimpleState(<key>)", "groupBit{Or|And}SimpleState(<int>)", "groupArrayArraySimpleState(<plain_ints>)"]
        items += [f"{expressions.fill(random.choice(calls))} AS {name}" for name in values]
        engine = "AggregatingMergeTree"
    elif kind == "sums":
        calls = ["count()", "sum(<number>)", "sum(<decimal>)", "countIf(<bool>)", "max(<key>)", "toUInt8(count() * 100)"]
        items += [f"{expressions.fill(random.choice(calls))} AS {name}" for name in values]
        engine = "SummingMergeTree"
    else:
        items += [f"{expressions.of('any')} AS {name}" for name in values]
        engine, grouping = random.choice(["MergeTree", "ReplacingMergeTree", "CoalescingMergeTree"]), ""
    return View(f"SELECT {', '.join(items)} FROM {tables}{grouping}", engine, list(keys), states)


def coarser_rollup(random: Random, source: Table) -> View:
    key = source.columns[0].name
    states = {f"{name}_all": aggregate for name, aggregate in source.states.items() if random.random() < 0.8} or {}
    items = [key] + [f"{aggregate.call('MergeState', name.removesuffix('_all'))} AS {name}" for name, aggregate in states.items()]
    return View(f"SELECT {', '.join(items)} FROM {source.name} GROUP BY {key} ORDER BY {key}", "AggregatingMergeTree", [key], states)
