"""Evaluations and other tables for the terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from uarchlab.localize.evaluation.accuracy import Evaluation
from uarchlab.localize.results import ALL, KS
from uarchlab.reports.wording import IMPACT_TITLES, partition_title


def show_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*header, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for row in rows:
        table.add_row(*row)
    # Names come from users' files, so nothing in them is markup; and no cell is cut to fit a narrow terminal.
    Console(markup=False, emoji=False, highlight=False, width=1000).print(table)


def show_evaluation(evaluation: Evaluation) -> None:
    _show_situation(evaluation)
    if evaluation.regression:
        print("\nThe same bugs, each against its reference:\n")
        _show_situation(evaluation.regression)


def _show_situation(evaluation: Evaluation) -> None:
    for level, accuracy in evaluation.accuracy.groupby("impact", sort=False):
        rows = []
        for (partition, unit), curve in accuracy.groupby(["partition", "unit"], sort=False):
            cases = str(curve["cases"].iloc[0])
            figures = [
                f"{100 * row.accuracy:3.0f} ({100 * row.low:.0f}-{100 * row.high:.0f})" for row in curve.itertuples()
            ]
            rows.append([partition_title(partition) if unit == ALL else f"unit {unit}", cases, *figures])
            if partition == unit == ALL:
                rows += [
                    [f"  {name} baseline", cases, *(f"{100 * share:3.0f}" for share in curve[name])]
                    for name in ("random", "prior")
                ]
        print(f"Bugs with {IMPACT_TITLES[level]}: accuracy in percent (95% interval)")
        show_table(["bugs", "cases", *(f"top-{k}" for k in KS)], rows)
        print()
    print(
        "The verdict is `bug` for {detected} of {buggy_designs} buggy designs, "
        "and for {false_alarms} of {bug_free_designs} bug-free ones; {unfamiliar} are `unfamiliar`.".format(
            **evaluation.verdicts
        )
    )
