"""Column types and their literals.

Values come from small sets, so that keys collide, with each type's extremes among them. Floats are multiples of a
quarter, so that a sum does not depend on the order of its terms.
"""
from __future__ import annotations

import re
from dataclasses import dataclass
from random import Random

ENUM = "Enum8('new' = 1, 'paid' = 2, 'lost' = -3)"
INTEGERS = [f"{sign}Int{bits}" for sign in ("U", "") for bits in (8, 16, 32, 64)]
SCALARS = [
    *INTEGERS, *INTEGERS, "Int128", "UInt256", "Float32", "Float64", "Float64", "Decimal(9, 2)", "Decimal(18, 4)", "Decimal(38, 6)",
    "Bool", "String", "String", "String", "FixedString(3)", "UUID", "IPv4", "IPv6", ENUM, "Date", "Date", "Date32", "DateTime",
    "DateTime('Asia/Kolkata')", "DateTime('America/New_York')", "DateTime64(3)", "DateTime64(6, 'Europe/Berlin')",
]  # fmt: skip
CONTAINERS = [
    "Array(UInt8)", "Array(Int32)", "Array(UInt64)", "Array(String)", "Array(LowCardinality(String))", "Array(Nullable(Int16))",
    "Map(String, UInt32)", "Map(LowCardinality(String), Int64)", "Tuple(UInt8, String)", "Tuple(n Int32, s String)",
]  # fmt: skip
STRINGS = [
    "", "a", "a", "b", "ab", "Ab c", "  pad ", "a,b,,c", "42", "-7", "1.5", "Привет", "漢字", "it\\'s", "x\\ty", "50%_", "2024-03-10",
    "https://www.example.com/a/b.html?q=1&r=two#top", '{"a": 1, "b": {"c": "x"}, "d": [1, 2.5]}',
]  # fmt: skip
DAYS = ["2023-12-31", "2024-01-01", "2024-01-01", "2024-01-31", "2024-02-29", "2024-03-10", "2024-03-31", "2024-11-03"]
TIMES = ["00:00:00", "00:00:59", "05:30:00", "12:34:56", "23:59:59"]

# What expressions can do with a type. The first pattern that matches decides.
SORTS = [
    (r"U?Int(128|256)", "wide"), (r"U?Int\d", "int"), ("Float", "float"), ("Decimal", "decimal"), ("Bool", "bool"), ("String", "string"),
    ("FixedString", "fixed"), ("UUID", "uuid"), ("IPv4", "ipv4"), ("IPv6", "ipv6"), ("Enum", "enum"), ("DateTime", "time"),
    ("Date", "date"), (r"Array\((Nullable\()?U?Int(8|16|32|64)", "ints"), (r"Array\((LowCardinality\()?String", "strings"),
    (r"Map\(.*String\)?, U?Int", "map"), (r"Tuple\((n )?U?Int\d+, (s )?String\)", "pair"), ("AggregateFunction", "state"),
]  # fmt: skip


@dataclass
class Column:
    name: str
    type: str
    definition: str = ""
    """What follows the type."""

    @property
    def base(self) -> str:
        return base_type(self.type)

    @property
    def sort(self) -> str:
        return next((sort for pattern, sort in SORTS if re.match(pattern, self.base)), "other")

    @property
    def is_written(self) -> bool:
        return not self.definition.startswith(("MATERIALIZED", "ALIAS"))

    def __str__(self) -> str:
        return f"{self.name} {self.type} {self.definition}".strip()


def base_type(name: str) -> str:
    wrapped = re.fullmatch(r"(?:Nullable\(|LowCardinality\(|SimpleAggregateFunction\(\w+, )(.*)\)", name)
    return base_type(wrapped[1]) if wrapped else name


def random_type(random: Random) -> str:
    if random.random() < 0.2:
        return random.choice(CONTAINERS)
    scalar = random.choice(SCALARS)
    name = f"Nullable({scalar})" if random.random() < 0.2 else scalar
    return f"LowCardinality({name})" if scalar == "String" and random.random() < 0.5 else name


def literal(random: Random, name: str) -> str:
    if re.match(r"(LowCardinality\()?Nullable", name) and random.random() < 0.3:
        return "NULL"
    name = base_type(name)
    inner = name.partition("(")[2][:-1]
    if integer := re.match(r"(U?)Int(\d+)", name):
        half = 2 ** (min(int(integer[2]), 64) - 1)
        low, high = (0, 2 * half - 1) if integer[1] else (-half, half - 1)
        return str(random.choice([low, high, high - 1, 100]) if random.random() < 0.12 else random.randint(max(low, -3), 6))
    if name.startswith("Array"):
        return "[" + ", ".join(literal(random, inner) for _ in range(random.randint(0, 3))) + "]"
    if name.startswith("Map"):
        keys = random.sample("abc", random.randint(0, 3))
        return "map(" + ", ".join(f"'{key}', {random.randint(0, 5)}" for key in keys) + ")"
    if name.startswith("Tuple"):
        return f"({random.randint(0, 3)}, {literal(random, 'String')})"
    if name.startswith("Float"):
        return str(random.randint(-12, 40) / 4)
    if name.startswith("Decimal"):
        return random.choice(["0", "1", "-1", "0.05", "1.25", "-2.5", "19.99", "1000.1"])
    if name == "Bool":
        return random.choice(["true", "false"])
    return f"'{text_of(random, name)}'"


def text_of(random: Random, name: str) -> str:
    if name.startswith("DateTime"):
        fraction = random.choice(["", ".5", ".123", ".999"]) if "64" in name else ""
        return f"{random.choice(DAYS)} {random.choice(TIMES)}{fraction}"
    choices = {
        "Date": DAYS,
        "Date32": [*DAYS, "2100-03-01"],
        "FixedString(3)": ["", "a", "abc", "USD"],
        "UUID": [f"{digit * 8}-0000-4000-8000-00000000000{last}" for digit, last in ("01", "f0", "a2", "03")],
        "IPv4": ["0.0.0.0", "10.0.0.1", "192.168.1.20", "255.255.255.255"],
        "IPv6": ["::", "::1", "2001:db8::8a2e:370:7334", "::ffff:10.0.0.1"],
        ENUM: ["new", "paid", "lost"],
    }
    return random.choice(choices.get(name, STRINGS))
