"""The two databases under comparison, behind one interface."""
from __future__ import annotations

import json
import multiprocessing
import os
import re
import select
import subprocess
import sys
import tempfile
from itertools import groupby
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))
import record  # noqa: E402

SECONDS_PER_STATEMENT = 10
MEMORY_DISK = Path("/dev/shm")


class Stalled(Exception):
    """ClickHouse crashed or did not answer, so the script says nothing about Mergescope."""


class ClickHouse:
    """One chDB server in a child process, emptied between scripts."""

    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory(dir=MEMORY_DISK if MEMORY_DISK.is_dir() else None)
        self.start()

    def start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, child_end = context.Pipe()
        self.process = context.Process(target=serve, args=(child_end, tempfile.mkdtemp(dir=self.folder.name)), daemon=True)
        self.process.start()
        child_end.close()

    def ask(self, sql: str) -> dict:
        try:
            self.pipe.send(sql)
            if self.pipe.poll(SECONDS_PER_STATEMENT):
                return self.pipe.recv()
        except (EOFError, BrokenPipeError):
            pass
        self.process.kill()
        self.start()
        raise Stalled(sql)

    def rows(self, sql: str) -> list[list] | None:
        """For the generator's own questions, which are no part of the script. None if the query fails."""
        answer = self.ask(f"{sql} FORMAT JSONCompactEachRow")
        return None if "error" in answer else [json.loads(line) for line in answer.get("out", "").splitlines()]

    def reset(self) -> None:
        for sql in ("USE system", "DROP DATABASE default SYNC", "CREATE DATABASE default ENGINE = Atomic", "USE default"):
            self.ask(sql)

    def can_run(self, sql: str) -> bool:
        """SYSTEM SYNC MERGES would wait for ever for a merge that is impossible."""
        merge = re.match(r"SYSTEM SCHEDULE MERGE (\w+) PARTS (.*)", sql)
        if not merge:
            return True
        wanted = " ".join(re.findall(r"'(.*?)'", merge[2]))
        return " " in wanted and any(wanted in " ".join(names) for names in self.mergeable_parts(merge[1]))

    def parts(self, table: str) -> list[list[str]]:
        """The names of each partition's active parts, in order."""
        rows = self.rows(
            "SELECT arrayMap(part -> part.2, arraySort(groupArray((min_block_number, name)))) FROM system.parts "
            f"WHERE database = 'default' AND table = '{table}' AND active GROUP BY partition_id ORDER BY partition_id"
        )
        return [names for [names] in rows]

    def mergeable_parts(self, table: str) -> list[list[str]]:
        """Stretches of neighbours that hold the same projections."""
        projected = self.rows(f"SELECT parent_name FROM system.projection_parts WHERE table = '{table}' AND active")
        return [list(alike) for names in self.parts(table) for _, alike in groupby(names, lambda name: [name] in projected)]

    def close(self) -> None:
        self.process.kill()
        self.process.join()
        self.folder.cleanup()


def serve(pipe, folder: str) -> None:
    with record.open_session(folder, background_merges=True) as session:
        # With it, SummingMergeTree's FINAL also sums the expressions that the optimizer moves to PREWHERE.
        session.query("SET optimize_move_to_prewhere_if_final = 0")
        while True:
            pipe.send(record.answer(session, pipe.recv()))


class Mergescope:
    """The `sql` example, emptied between scripts. A debug build is fast enough, and catches overflows."""

    def __init__(self, program: Path) -> None:
        self.program = program
        self.process: subprocess.Popen | None = None

    @staticmethod
    def build() -> Path:
        subprocess.run(["cargo", "build", "--example", "sql"], cwd=ROOT, check=True)
        return Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"), "debug", "examples", "sql")

    def reset(self) -> None:
        if self.process and self.process.poll() is None:
            print("null", file=self.process.stdin, flush=True)
            return
        self.close()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen([self.program, "--json"], text=True, env={"RUST_BACKTRACE": "0"}, **pipes)

    def ask(self, sql: str) -> dict:
        print(json.dumps(sql), file=self.process.stdin, flush=True)
        ready, _, _ = select.select([self.process.stdout], [], [], SECONDS_PER_STATEMENT)
        if ready and (line := self.process.stdout.readline()):
            return json.loads(line)
        self.process.kill()
        self.process.wait()
        return {"error": "crash", "message": self.process.stderr.read().strip() or "no answer in time"}

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None
