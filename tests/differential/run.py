#!/usr/bin/env python3
"""Run generated scripts on Mergescope and on real ClickHouse, and shrink whatever differs.

    pip install chdb==4.6.0 chdb-core==26.11.1
    run.py --scripts 2000           fresh seeds
    run.py --seed 17 --scripts 1    one script again; --print shows it
    run.py --file CASE.sql          a script of your own

Exits with 1 if anything differed.
"""
from __future__ import annotations

import argparse
import math
import random
import time
from pathlib import Path

from compare import Comparison
from engines import ClickHouse, Mergescope, Stalled, record
from scenario import Scenario
from shrink import Shrinker, gist

PROGRESS_EVERY = 100


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scripts", type=int, default=100)
    parser.add_argument("--seed", type=int, default=random.randrange(10**9), help="the first script's seed")
    parser.add_argument("--minutes", type=float, default=math.inf, help="start no script after this long")
    parser.add_argument("--streak", type=int, default=math.inf, help="stop once so many scripts in a row have agreed")
    parser.add_argument("--file", type=Path)
    parser.add_argument("--print", action="store_true", help="print each statement")
    parser.add_argument("--max-differences", type=int, default=10)
    parser.add_argument("--shrink-seconds", type=float, default=20)
    parser.add_argument("--program", type=Path, help="a built `sql` example, instead of building one")
    return parser.parse_args()


def main() -> int:
    options = arguments()
    mergescope = Mergescope(options.program or Mergescope.build())
    clickhouse = ClickHouse()
    scripts = statements = failed = differing = skipped = streak = longest = reported = 0
    deadline = time.monotonic() + 60 * options.minutes
    seen_gists: set[str] = set()
    try:
        for seed in range(options.seed, options.seed + (1 if options.file else options.scripts)):
            try:
                comparison = Comparison(clickhouse, mergescope)
                run = (lambda sql: print(f"{sql};") or comparison.run(sql)) if options.print else comparison.run
                if options.file:
                    for sql in record.split(options.file.read_text()):
                        run(sql)
                else:
                    Scenario(random.Random(seed), run, clickhouse).play()
            except Stalled as stalled:
                print(f"-- seed {seed} is left out: ClickHouse did not answer {stalled}\n", flush=True)
                skipped += 1
                continue
            scripts, statements, failed = scripts + 1, statements + comparison.compared, failed + comparison.failed
            differing += bool(comparison.differences)
            streak = 0 if comparison.differences else streak + 1
            longest = max(longest, streak)
            for difference in comparison.differences[:1]:
                if gist(difference) not in seen_gists - {""} and reported < options.max_differences:
                    seen_gists.add(gist(difference))
                    reported += 1
                    small = Shrinker(clickhouse, mergescope, difference, options.shrink_seconds).shrink()
                    print(f"-- seed {seed}: {small.kind}\n{small.report()}", flush=True)
            if scripts % PROGRESS_EVERY == 0:
                print(f"-- {scripts} scripts and {statements} statements so far; the last {streak} scripts agreed", flush=True)
            if streak >= options.streak or reported >= options.max_differences or time.monotonic() > deadline:
                break
    finally:
        clickhouse.close()
        mergescope.close()
    print(f"{scripts} scripts from seed {options.seed} ({statements} statements, {failed} of them errors in ClickHouse):")
    print(f"{differing} differed, {skipped} left out, and at most {longest} in a row agreed.")
    return int(differing > 0)


if __name__ == "__main__":
    raise SystemExit(main())
