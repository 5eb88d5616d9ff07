"""What a run table must satisfy before anything is learnt from it."""

from pathlib import Path

import numpy as np
import pandas as pd

from uarchlab.codesign.metrics import BASELINE
from uarchlab.codesign.tables.program_runs import ProgramRuns, split_programs
from uarchlab.codesign.tables.reading import KEYS, TOTALS, RunTable, read_run_table
from uarchlab.support.errors import InputError
from uarchlab.validation.checks import Check, Failure, Summary

# No compiler setting changes a run by this factor; a typo in the units does.
_WIDEST_RATIO = 500
_SHOWN = 5


def summarise_runs(table: RunTable) -> Summary:
    """A row for each program and architecture, and for each check the number of its runs that fail."""
    runs = table.runs
    pairs = runs.groupby(["program", "architecture"])
    pair = pairs.ngroup().to_numpy()
    keys = pairs.size().index.to_frame(index=False, name=["workload", "design"])
    is_baseline = runs["setting"] == BASELINE

    def no_run(name: str, rule: str, failing: pd.Series, cause: str, counter: str | None = None) -> Check:
        first = runs["setting"][failing].groupby(pair[failing]).first()
        return Check(
            name,
            rule,
            np.bincount(pair[failing], minlength=len(keys)),
            lambda row: f"setting {first[row]} {cause}",
            counters=lambda row: [counter] if counter else [],
            counted="the runs that break this rule",
        )

    baselines = np.bincount(pair[is_baseline & runs["cycles"].notna()], minlength=len(keys))
    checks = [
        Check(
            "lacks_baseline",
            f"Each program has an {BASELINE} run with cycles on each architecture",
            (baselines == 0).astype(int),
            lambda row: f"has no {BASELINE} run with cycles",
        ),
        no_run("repeated_runs", "No run has two rows that disagree", runs.duplicated(KEYS), "has rows that disagree"),
    ]
    for name in TOTALS:
        values = runs[name]
        ratio = values / values.where(is_baseline & (values > 0)).groupby(pair).transform("first")
        impossible = (values <= 0) | np.isinf(values)
        far = ~impossible & ((ratio > _WIDEST_RATIO) | (ratio < 1 / _WIDEST_RATIO))
        checks += [
            no_run(
                f"impossible_{name}",
                f"No run has zero, negative or infinite {name}",
                impossible,
                f"must have positive, finite {name}",
            ),
            no_run(
                f"outlying_{name}",
                f"No run is over {_WIDEST_RATIO} times from its {BASELINE} run in {name}",
                far,
                f"is over {_WIDEST_RATIO} times from {BASELINE} in {name}; check the units",
            ),
        ]
    for number, name in enumerate(table.counters):
        impossible = is_baseline & ((runs[name] < 0) | np.isinf(runs[name]))
        checks.append(
            no_run(
                f"impossible_counter_{number}",
                f"No {BASELINE} run has a negative or infinite {name}",
                impossible,
                "has a negative or infinite count",
                name,
            )
        )
    if table.parameters is not None:
        unlisted = ~keys["design"].isin(table.parameters.index).to_numpy()
        checks.append(
            Check(
                "lacks_parameters",
                "Each architecture is in the architectures table",
                unlisted.astype(int),
                lambda row: "is not in the architectures table",
            )
        )
    return Summary("runs", "pairs of a program and an architecture", keys, checks)


def read_checked(path: str | Path) -> list[ProgramRuns]:
    return checked_programs(read_run_table(Path(path)))


def checked_programs(table: RunTable) -> list[ProgramRuns]:
    """The suite's checks without Great Expectations, whose import takes longer than a prediction."""
    if failures := summarise_runs(table).all_failures():
        raise InputError(f"{table.origin}: {describe_failures(failures)}")
    return split_programs(table)


def describe_failures(failures: list[Failure]) -> str:
    more = [f"and {len(failures) - _SHOWN} more"] if len(failures) > _SHOWN else []
    return "; ".join([*map(str, failures[:_SHOWN]), *more])
