"""How a localizer does on what it has not seen. Each study prints a table.

python benchmarks/localizer_studies.py STUDY DATASET [FRESH] [--method NAME]

`left-out` and `constants` use the training designs alone. `fresh` needs the output of fresh_architectures.py.
"""

import argparse
import inspect
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from uarchlab.localize.answers.answer import prepare
from uarchlab.localize.answers.verdict import verdict_alone
from uarchlab.localize.declarations import usual_references
from uarchlab.localize.evaluation.accuracy import Evaluation, evaluate_on
from uarchlab.localize.evaluation.impact import impacts
from uarchlab.localize.evaluation.ranking import true_ranks, wilson_interval
from uarchlab.localize.holdout import HoldoutSettings, hold_out
from uarchlab.localize.model import Localizer
from uarchlab.localize.selection import Selection, SelectionSettings, select_counters
from uarchlab.localize.stalls.description import matching
from uarchlab.localize.totals import merge_windows
from uarchlab.support.progress import progress
from uarchlab.traces.dataset import BUG_FREE, KEYS, TOTALS, Dataset
from uarchlab.traces.storage import read_dataset

# Counts that have a like among the events of Intel's, AMD's and Arm's cores: retired work, mispredictions, cache
# traffic, cycles without issue or retirement, front-end starvation and full resources. No stage's own state.
SILICON = """
commitStats0.num*Insts commitStats0.committedControl::* commit.branchMispredicts branchPred.BTBMispredicted
?cache.demandAccesses::total ?cache.demandMshrMisses::total l2.demandAccesses::total l2.demandMshrMisses::total
dcache.writebacks::total icacheStallCycles instsIssued numIssuedDist::0 commit.numCommittedDist::0 decode.idleCycles
rename.renamedInsts rename.*FullEvents rename.fullRegistersEvents rename.serializeStallCycles lsq0.forwLoads
lsq0.memOrderViolation
commit.committed.* branch.*mispredicts branch.btb_misses l??.accesses l??.misses l?.accesses l?.misses l1d.writebacks
l1d.mshr_occupancy fetch.icache_stall_cycles decode.idle_cycles issue.active_cycles commit.active_cycles
*_full_cycles *.full_cycles rename.serialize_cycles lsq.forwarded_loads lsq.order_violations execute.divider_cycles
"""
IMPACT_EDGES = [-np.inf, 0.001, 0.003, 0.01, 0.02, 0.05, np.inf]
SCORE_EDGES = [0, 0.5, 0.8, 0.95, 1]


def train(training: Dataset, method: str, settings: dict | None = None, folds: int | None = None) -> Localizer:
    return Localizer.fit(training, select_counters(training, SelectionSettings()), method, settings, 0, folds=folds)


def share(hits: pd.Series) -> str:
    low, high = wilson_interval(int(hits.sum()), max(len(hits), 1))
    return f"{100 * hits.mean():.1f} ({100 * low:.0f}-{100 * high:.0f})"


def report(title: str, cases: pd.DataFrame, least: float = 0.01) -> None:
    bugs, healthy = cases[(cases["unit"] != BUG_FREE) & (cases["impact"] > least)], cases[cases["unit"] == BUG_FREE]
    tops = [share(bugs["rank"] <= k) for k in (1, 3)]
    means = [f"{100 * (bugs['rank'] <= k).groupby(bugs['bug_type']).mean().mean():.1f}" for k in (1, 3)]
    verdicts = [f"{part['verdict'].value_counts().to_dict()}" for part in (bugs, healthy)]
    print(f"| {title} | {len(bugs)} | {' | '.join(tops)} | by type {' / '.join(means)} | {' | '.join(verdicts)} |")


def situations(model: Localizer, dataset: Dataset) -> Iterator[tuple[str, Evaluation]]:
    evaluation = evaluate_on(model, dataset)
    yield "new design", evaluation
    if evaluation.regression:
        yield "undeclared", evaluate_on(model, replace(dataset, architectures=None))
        yield "with a reference", evaluation.regression


def report_all(title: str, found: list[tuple[str, pd.DataFrame]]) -> None:
    cases = pd.concat([cases.assign(situation=name) for name, cases in found])
    for name, part in cases.groupby("situation", sort=False):
        report(f"{title}, {name}, over 1%", part)
        report(f"{title}, {name}, over 0.1%", part, 0.001)


def left_out(data: Dataset, options: argparse.Namespace) -> None:
    """Each family of architectures in turn; then each bug type in turn, together with a part of the families."""
    data = data.split("train")
    labels, families = data.labels, pd.Series(pd.factorize(data.families, sort=True)[0], data.labels.index)
    found = []
    for family in progress(families.unique(), "Architectures", families.nunique()):
        model = train(data.only(labels.index[families != family]), options.method)
        found += [(name, one.cases) for name, one in situations(model, data.only(labels.index[families == family]))]
    report_all("architecture left out", found)
    found, types = [], labels["bug_type"].dropna().unique()
    for bug_type in progress(types, "Bug types", len(types)):
        for part in range(options.parts):
            aside, is_type = families % options.parts == part, labels["bug_type"] == bug_type
            model = train(data.only(labels.index[~aside & ~is_type]), options.method)
            asked = data.only(labels.index[aside & (is_type | (labels["unit"] == BUG_FREE))])
            found += [(name, one.bugs) for name, one in situations(model, asked)]
    report_all("type left out", found)
    bugs = pd.concat([cases for name, cases in found if name == "new design"]).query("impact > 0.01")
    print(pd.DataFrame({f"top-{k}": bugs["rank"] <= k for k in (1, 3)}).groupby(bugs["bug_type"].to_numpy()).mean())


def test(data: Dataset, options: argparse.Namespace) -> None:
    """The test designs: by impact, by score, with silicon's counters alone, and without a description."""
    training, testing = data.split("train"), data.split("test")
    found = dict(situations(train(training, options.method), testing))
    report_all("all counters", [(name, one.cases) for name, one in found.items()])
    for name, evaluation in found.items():
        bugs = evaluation.bugs
        report(f"{name}, unseen types", bugs[bugs["partition"] == "unseen_types"])
        for span, cases in bugs.groupby(pd.cut(bugs["impact"], IMPACT_EDGES), observed=True):
            report(f"{name}, impact in {span}", cases, -np.inf)
        for span, cases in bugs.groupby(pd.cut(bugs["top_score"], SCORE_EDGES), observed=True):
            report(f"{name}, first score in {span}, mean {cases['top_score'].mean():.2f}", cases, -np.inf)
    names = [data.counter_names[position] for position in matching(" + ".join(SILICON.split()), data.counter_names)]
    training, testing = (replace(part, counters=part.counters[KEYS + TOTALS + names]) for part in (training, testing))
    models = {f"{len(names)} counters of silicon": (train(training, options.method), testing)}
    if options.method == "stalls":
        models["no description"] = train(data.split("train"), "stalls", {"description": {}}), data.split("test")
    for title, (model, asked) in models.items():
        report_all(title, [(name, one.cases) for name, one in situations(model, asked)])


def fresh(data: Dataset, options: argparse.Namespace) -> None:
    """False alarms and detection on architectures that no study has, and designs with two bugs."""
    model, designs = train(data.split("train"), options.method, folds=options.folds), read_dataset(options.fresh)
    labels, impact = designs.labels, impacts(designs)
    singles = designs.only(labels.index[labels["unit"].notna()])
    report_all("fresh", [(name, one.cases) for name, one in situations(model, singles)])

    # A pair is named ARCHITECTURE_FIRST+SECOND, and each of its bugs is also there alone.
    pairs = {name: [f"{name.split('_')[0]}_{bug}" for bug in name.split("_", 1)[1].split("+")] for name in labels.index}
    pairs = {name: alone for name, alone in pairs.items() if len(alone) == 2 and impact[alone].min() > 0.01}
    if not pairs:
        return
    run, coverage = prepare(model, designs.only(pairs))
    scores = model.method.score_run(run)
    ranks = scores.by_design[model.card.units].rank(axis=1, ascending=False, method="max")
    worse = pd.Series([ranks.loc[name, labels["unit"][alone]].max() for name, alone in pairs.items()])
    called = pd.Series([verdict_alone(model, name, scores, coverage[name]).word == "bug" for name in pairs])
    print(f"| two bugs | {len(pairs)} | both in the first 2: {share(worse <= 2)} | 3: {share(worse <= 3)} |", end="")
    print(f" called bug: {share(called)} |")


def noise(data: Dataset, options: argparse.Namespace) -> None:
    """Each count of each test trace is multiplied by its own random factor, in the run and in its reference."""
    model, testing = train(data.split("train"), options.method), data.split("test")
    healthy = testing.designs[testing.designs["unit"] == BUG_FREE]
    copies = [healthy.assign(design=healthy["design"] + f"-{copy}", reference=healthy["design"]) for copy in range(50)]
    windows = testing.only(healthy["design"]).counters
    again = [windows.assign(design=windows["design"] + f"-{copy}") for copy in range(50)]
    tables = pd.concat([testing.counters, *again]), pd.concat([testing.designs, *copies]), testing.architectures
    testing, names = Dataset.build(*tables), ["cycles", *testing.counter_names]
    traces = testing.counters.groupby(["design", "workload"]).ngroup().to_numpy()
    for size in (0.01, 0.03, 0.05):
        factors = np.random.default_rng(0).lognormal(0, size, (traces.max() + 1, len(names)))[traces]
        counters = pd.concat([testing.counters.drop(columns=names), testing.counters[names] * factors], axis=1)
        regression = evaluate_on(model, Dataset.build(counters, testing.designs, testing.architectures)).regression
        assert regression
        report(
            f"noise of {size:.0%}", regression.cases.assign(impact=lambda cases: cases["design"].map(impacts(testing)))
        )


def constants(data: Dataset, options: argparse.Namespace) -> None:
    """The mean reciprocal rank of `stalls` on the validation architectures, with each constant halved and doubled."""
    training, validation = hold_out(merge_windows(data), HoldoutSettings())
    references = usual_references(validation)[validation.designs["design"]].to_numpy()
    alone = replace(validation, designs=validation.designs.assign(reference=None))
    runs = [
        alone,
        replace(alone, architectures=None),
        replace(alone, designs=alone.designs.assign(reference=references)),
    ]
    truth = validation.labels["unit"][validation.labels["unit"] != BUG_FREE]

    def score() -> float:
        method = Localizer.fit(training, Selection({}), "stalls", {}, 0, folds=0).method
        tables = [method.score_run(run).by_design.loc[truth.index, method.units] for run in runs]
        return float(np.mean([1 / true_ranks(table, truth) for table in tables]))

    print(f"| as they are | {score():.3f} |")
    modules = [module for name, module in sys.modules.items() if name.rpartition(".")[0] == "uarchlab.localize.stalls"]
    for module in modules:
        for name in re.findall(r"^(_?[A-Z_]+) = (?:\d|np.array|\{\s*\")", inspect.getsource(module), re.MULTILINE):
            value, scores = getattr(module, name), []
            users = [other for other in modules if getattr(other, name, None) is value]
            for factor in (0.5, 2, 1):
                if isinstance(value, dict):
                    changed = {key: factor * part for key, part in value.items()}
                else:
                    changed = round(value * factor) if isinstance(value, int) else value * factor
                for user in users:
                    setattr(user, name, value if factor == 1 else changed)
                scores += [f"{score():.3f}"] if factor != 1 else []
            print(f"| {name} | {' | '.join(scores)} |", flush=True)


def main() -> None:
    studies = {"left-out": left_out, "test": test, "fresh": fresh, "noise": noise, "constants": constants}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=studies)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("fresh", type=Path, nargs="?")
    parser.add_argument("--method", default="stalls")
    parser.add_argument("--folds", type=int, help="that calibrate the alarm, in `fresh`")
    parser.add_argument("--parts", type=int, default=5, help="of the families, when a bug type is left out")
    options = parser.parse_args()
    if options.study != "constants":
        print("| Designs | Cases | Top-1 | Top-3 | Mean | Verdicts on them | On the bug-free |")
    studies[options.study](read_dataset(options.dataset), options)


if __name__ == "__main__":
    main()
