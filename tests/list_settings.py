#!/usr/bin/env python3
"""Write the lists of ClickHouse's settings that the engine checks names against.

Run it after moving to another version of ClickHouse; it needs what record.py needs.
"""
from __future__ import annotations

import re
from pathlib import Path

from record import run

SOURCE = Path(__file__).parent.parent / "engine" / "src"

# Settings that tune speed, memory, logging, networks or other storage. No value of them can change a result here.
CANNOT_CHANGE_A_RESULT = re.compile(
    r"""thread|timeout|_ms$|_seconds$|_microseconds$|buffer|cache|prefetch|profil|^log_|_log$|_logs?_|trace|telemetry
    |^max_(memory|execution|bytes_(before|ratio)|size_to|concurrent|network|query|ast|parser|expanded|temporary|.*bandwidth)
    |^max_(table|partition)_size_to_drop|^min_(execution|free|count_to|bytes_to|compress)|compress|memory_(usage|overcommit)
    |^(s3|azure|hdfs|http|url|mysql|odbc|postgres|kafka|rabbitmq|iceberg|delta_lake|backup|os|network|tcp|cloud|remote)_
    |distributed|parallel|replica|shard|quorum|keeper|hedged|connection|balancing|retries|priority|workload|sync$|_wait_|^wait_
    |async_insert|^compile_|^query_plan_|^merge_tree_|^use_(skip|index|primary|statistics|query|partition|uncompressed)|two_level
    |^optimize_(?!injective_functions_inside_uniq|arithmetic)|^enable_(optimize|vertical|early|filesystem|analyzer|time_time64)
    |^allow_(experimental|suspicious|deprecated|nondeterministic|introspection|statistics|asynchronous|unrestricted|reorder)
    |^enable_lightweight_delete|^join_algorithm|^preferred_|^materialize_(skip|statistics)|^send_|^receive_|^check_|^force_remove
    |^lightweight_delete|^database_|^fsync|^external_""",
    re.X,
)


def rows(sql: str) -> list[list[str]]:
    return [line.split("\t") for line in run([sql], background_merges=True)[0]["out"].split("\n")[2:-1]]


def main() -> None:
    settings = rows("SELECT name, default FROM system.settings ORDER BY name")
    lines = [name if CANNOT_CHANGE_A_RESULT.search(name) else f"{name}={default}" for name, default in settings]
    (SOURCE / "runtime/settings/known.txt").write_text("\n".join(lines) + "\n")
    table_settings = rows("SELECT name FROM system.merge_tree_settings ORDER BY name")
    (SOURCE / "storage/settings.txt").write_text("".join(f"{name}\n" for (name,) in table_settings))


if __name__ == "__main__":
    main()
