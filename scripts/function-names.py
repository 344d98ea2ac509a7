#!/usr/bin/env python3
"""Write engine/compute/src/functions/clickhouse_names.txt from real ClickHouse.

    pip install chdb==4.6.0 chdb-core==26.11.1
    scripts/function-names.py

Each line is a function or an aggregate, then its aliases. A name that starts with ~ may be written in any letter case.
"""
from pathlib import Path

import chdb

QUERY: str = """
    SELECT arrayStringConcat(arrayMap(entry -> entry.2, arraySort(groupArray(
        (alias_to != '', if(case_insensitive, '~', '') || name)))), ' ')
    FROM system.functions
    WHERE NOT startsWith(name, '__')
    GROUP BY if(alias_to = '', name, alias_to) AS function
    ORDER BY function
"""

target: Path = Path(__file__).parent.parent / "engine/compute/src/functions/clickhouse_names.txt"
target.write_bytes(chdb.query(QUERY, "TSVRaw").bytes())
