#!/usr/bin/env python3
"""Run each NAME.exported.sql here on real ClickHouse, whole, and write what it prints to NAME.out.

    pip install chdb==4.6.0 chdb-core==26.11.1
"""
import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

# Not UTC, and with background merges on: an export must not depend on either.
os.environ["TZ"] = "Asia/Tokyo"
# chDB's own default database cannot hold a refreshable view; a server's is Atomic.
SERVER = "CREATE DATABASE s; USE s; DROP DATABASE default; CREATE DATABASE default ENGINE = Atomic; USE default; DROP DATABASE s"


def record(path: Path) -> None:
    from chdb.session import Session

    with tempfile.TemporaryDirectory() as folder, Session(folder) as session:
        session.query(SERVER)
        printed = session.query(path.read_text(), "TSV").bytes()
    path.with_suffix("").with_suffix(".out").write_bytes(printed)


if __name__ == "__main__":
    for script in map(Path, sys.argv[1:] or sorted(Path(__file__).parent.glob("*.exported.sql"))):
        print(script.name, flush=True)
        # chDB allows one server per process.
        with multiprocessing.get_context("fork").Pool(1) as pool:
            pool.apply_async(record, (script,)).get(20)
