"""The tables of `docs/results.md`, made from the pipeline's results."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from uarchlab.localize.results import ALL, PARTITIONS, MethodResult
from uarchlab.reports.wording import partition_title

Results = Mapping[str, Sequence[MethodResult]]

# Carvajal Barboza et al., sections V-A, V-B and V-E, on data of their own that is not public. Their text gives no more.
_PAPER = [
    ["*paper, core*", "cbc", "", "76.8", "over 90", "- / about 95", "- / about 95", "- / 76.9"],
    ["*paper, memory*", "cbc, p2bc", "", "100", "100", "", "", ""],
]
_IMPACT = "over_1pct"
_BLOCK = re.compile(r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def fill_tables(page: str, results: Results) -> str:
    """Rewrite what lies between each `<!-- table: NAME -->` and `<!-- end -->`."""
    tables = {"over_1pct": _accuracy, "unseen_types": _unseen_types, "verdicts": _verdicts}
    return _BLOCK.sub(lambda block: block[1] + tables[block[2]](results) + block[3], page)


def _markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in [header, ["---"] * len(header), *rows])


def _percent(share: float, low: float, high: float) -> str:
    return f"{100 * share:.0f} ({100 * low:.0f}-{100 * high:.0f})"


def _pair(top_1: Mapping[str, float], top_3: Mapping[str, float]) -> str:
    return f"{100 * top_1['accuracy']:.0f} / {100 * top_3['accuracy']:.0f} of {top_1['cases']}"


def _learners(results: Results) -> Iterator[tuple[str, MethodResult]]:
    return (
        (dataset, outcome) for dataset, outcomes in results.items() for outcome in outcomes if not outcome.is_baseline
    )


def _situations(outcomes: Iterable[MethodResult]) -> Iterator[tuple[str, dict[str, Any]]]:
    for outcome in outcomes:
        yield outcome.method, outcome.evaluation
        if regression := outcome.evaluation["regression"]:
            yield f"{outcome.method}, with a reference", regression


def _accuracy(results: Results) -> str:
    rows: list[Sequence[object]] = []
    for dataset, outcomes in results.items():
        for method, evaluation in _situations(outcomes):
            found = {
                (row["partition"], row["k"]): row
                for row in evaluation["accuracy"]
                if (row["impact"], row["unit"]) == (_IMPACT, ALL)
            }
            if found:
                overall = [_percent(*(found[ALL, k][key] for key in ("accuracy", "low", "high"))) for k in (1, 3)]
                parts = [_pair(found[name, 1], found[name, 3]) if (name, 1) in found else "" for name in PARTITIONS]
                rows.append([dataset, method, f"{found[ALL, 1]['cases']} ({found[ALL, 1]['bugs']})", *overall, *parts])
    header = [
        "Dataset",
        "Method",
        "Cases (distinct bugs)",
        "Top-1",
        "Top-3",
        *(partition_title(name).capitalize() for name in PARTITIONS),
    ]
    return _markdown(header, rows + _PAPER)


def _unseen_types(results: Results) -> str:
    """How many of each kind's cases a method has first, and among its first three."""
    hits: dict[tuple[str, str, int, int], dict[str, str]] = {}
    for dataset, outcome in _learners(results):
        for row in outcome.evaluation["bug_types"]:
            if row["unseen"] and row["impact"] == _IMPACT:
                kind = dataset, row["bug_type"], row["bugs"], row["cases"]
                hits.setdefault(kind, {})[outcome.method] = f"{row['top1_hits']} / {row['top3_hits']}"
    methods = list(dict.fromkeys(outcome.method for _, outcome in _learners(results)))
    rows = ([*kind, *(cells.get(method, "") for method in methods)] for kind, cells in hits.items())
    return _markdown(["Dataset", "Bug type", "Distinct bugs", "Cases", *methods], rows)


def _verdicts(results: Results) -> str:
    """A method that never says `bug` has no row."""
    texts = ("{detected} of {buggy_designs}", "{false_alarms} of {bug_free_designs}", "{unfamiliar}")
    rows = (
        [dataset, method, *(text.format(**evaluation["verdicts"]) for text in texts)]
        for dataset, outcomes in results.items()
        for method, evaluation in _situations(outcome for outcome in outcomes if not outcome.is_baseline)
        if evaluation["verdicts"]["detected"] or evaluation["verdicts"]["false_alarms"]
    )
    header = ["Dataset", "Method", "Buggy designs called `bug`", "Bug-free designs called `bug`", "`unfamiliar`"]
    return _markdown(header, rows)
