"""Calls of aggregate functions, in their plain, -State and -Merge forms."""
from __future__ import annotations

from dataclasses import dataclass, replace

from expressions import Expressions

SORTED, ROUNDED = "arraySort({})", "round({}, 3) + 0"


@dataclass(frozen=True)
class Aggregate:
    name: str
    arguments: str
    parameters: str = ""
    shown: str = "{}"
    """Removes from the result what depends on the order of the rows."""
    needs_order: bool = False
    """Whether nothing can: the function is then used only where the order is fixed, in views and merges."""
    has_fixed_bytes: bool = True

    def call(self, suffix: str = "", arguments: str | None = None) -> str:
        return f"{self.name}{suffix}{self.parameters}({self.arguments if arguments is None else arguments})"


AGGREGATES = [
    Aggregate("count", "{|<scalar>}"),
    Aggregate("sum", "{<number>|<number>|<decimal>|<wide>}"),
    Aggregate("sumWithOverflow", "<int>"),
    Aggregate("avg", "{<small>|<float>|<decimal>}"),
    Aggregate("avgWeighted", "<small>, <small>", shown=ROUNDED),
    Aggregate("{min|max}", "<scalar>"),
    Aggregate("{min|max}", "{<plain_ints>|<pair>}"),
    Aggregate("{any|anyLast}", "<scalar>", needs_order=True),
    Aggregate("{argMin|argMax}", "<scalar>, <key>", needs_order=True),
    Aggregate("{uniq|uniqExact}", "{<scalar>|<key>, <key>}", has_fixed_bytes=False),
    Aggregate("{uniqCombined|uniqHLL12}", "<key>", has_fixed_bytes=False),
    Aggregate("groupArray", "<any>", shown=SORTED),
    Aggregate("{groupArray|groupArrayLast}", "<scalar>", "({1|3})", needs_order=True),
    Aggregate("groupArraySorted", "<key>", "(3)", has_fixed_bytes=False),
    Aggregate("groupUniqArray", "<key>", shown=SORTED, has_fixed_bytes=False),
    Aggregate("{sumMap|minMap|maxMap}", "[ifNull(<small>, 0), 9], [ifNull(<small>, 0), 1]"),
    Aggregate("{sumMap|minMap|maxMap}", "<map>", has_fixed_bytes=False),
    Aggregate("groupBit{And|Or|Xor}", "<int>"),
    Aggregate("groupBitmap", "to{UInt8|UInt32}(<int>)", has_fixed_bytes=False),
    Aggregate("{varPop|varSamp|stddevPop|stddevSamp}", "<small>", shown=ROUNDED),
    Aggregate("{corr|covarPop|covarSamp}", "<small>, <small>", shown=ROUNDED),
    Aggregate("{median|quantileExact|medianExact}", "{<small>|<float>|<decimal>}"),
    Aggregate("{quantile|quantileExact|quantileTiming}", "<small>", "({0.1|0.9})", has_fixed_bytes=False),
    Aggregate("{quantiles|quantilesExact}", "<float>", "(0.25, 0.5, 1)"),
    Aggregate("quantileTDigest", "<small>", "(0.75)", needs_order=True, has_fixed_bytes=False),
    Aggregate("topK", "<small> % 5", "(20)", shown=SORTED, has_fixed_bytes=False),
    Aggregate("windowFunnel", "toDateTime(<time>), toUInt8(<bool>), toUInt8(<bool>)", "({60|864000})", has_fixed_bytes=False),
    Aggregate("retention", "toUInt8(<bool>), toUInt8(<bool>)"),
    Aggregate("{sum|min|max|avg|count}Array", "<plain_ints>"),
    Aggregate("{uniq|uniqExact}Array", "<array>", has_fixed_bytes=False),
    Aggregate("{sum|max|count}ForEach", "<plain_ints>"),
    Aggregate("{avg|count}Map", "<map>", has_fixed_bytes=False),
    Aggregate("{sum|count|avg}Distinct", "<small>", has_fixed_bytes=False),
    Aggregate("{sum|min|max|avg}Or{Null|Default}", "<small>"),
]


def random_aggregate(expressions: Expressions, order_is_fixed: bool) -> Aggregate:
    random, fill = expressions.random, expressions.fill
    template = random.choice([aggregate for aggregate in AGGREGATES if order_is_fixed or not aggregate.needs_order])
    aggregate = replace(template, name=fill(template.name), parameters=fill(template.parameters), arguments=fill(template.arguments, random.randint(0, 1)))
    if random.random() < 0.2:
        arguments = ", ".join(filter(None, [aggregate.arguments, expressions.of("bool", 1)]))
        return replace(aggregate, name=f"{aggregate.name}If", arguments=arguments)
    return aggregate
