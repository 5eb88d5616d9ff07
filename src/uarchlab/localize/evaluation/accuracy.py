"""Evaluate a localizer on labelled designs (sections V-A, V-B and V-D of the paper)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from uarchlab.localize.answers.answer import check_references, prepare
from uarchlab.localize.answers.verdict import verdict_alone
from uarchlab.localize.card import ModelCard
from uarchlab.localize.declarations import usual_references
from uarchlab.localize.evaluation.impact import impacts
from uarchlab.localize.evaluation.ranking import true_ranks, wilson_interval
from uarchlab.localize.evaluation.workload_count import accuracy_by_workload_count
from uarchlab.localize.model import Localizer
from uarchlab.localize.results import ALL, KS, PARTITIONS, HoldoutResult
from uarchlab.localize.slowdown import Tolerance
from uarchlab.support.errors import InputError, listing
from uarchlab.traces.dataset import BUG_FREE, Dataset

IMPACT_LEVELS = {"over_1pct": 0.01, "over_0.1pct": 0.001, "any": None}


@dataclass(frozen=True)
class Evaluation:
    """`cases` has a row per design: its labels, `partition`, `impact`, `verdict`, `predicted` unit, and the
    `rank` of its true unit (null for a bug-free design), beside the class prior's `prior_rank`; and its
    `top_score` among the units and `bug_free_score`.

    Each design is judged as a new one. `regression` has the same for those that have a reference, judged against it.
    """

    cases: pd.DataFrame
    units: list[str]
    by_workload: pd.DataFrame | None
    regression: "Evaluation | None" = None

    @property
    def bugs(self) -> pd.DataFrame:
        return self.cases[self.cases["unit"] != BUG_FREE]

    @cached_property
    def accuracy(self) -> pd.DataFrame:
        """Top-k accuracy with its 95% interval and the baselines', for each group that has cases. `bugs` is the
        number of distinct ones, each of which is a case on several architectures."""
        rows = []
        for group, cases in self._groups():
            bugs = _distinct(cases)
            for k in KS:
                hits = int((cases["rank"] <= k).sum())
                low, high = wilson_interval(hits, len(cases))
                random = min(k / len(self.units), 1) * cases["unit"].isin(self.units).mean()
                prior = (cases["prior_rank"] <= k).mean()
                rows.append((*group, k, len(cases), hits / len(cases), low, high, random, prior, bugs))
        columns = ["impact", "partition", "unit", "k", "cases", "accuracy", "low", "high", "random", "prior", "bugs"]
        return pd.DataFrame(rows, columns=columns).round(4)

    @property
    def overall(self) -> pd.DataFrame:
        """The rows of `accuracy` that are over all partitions and units, highest impact first."""
        return self.accuracy[(self.accuracy["partition"] == ALL) & (self.accuracy["unit"] == ALL)]

    @cached_property
    def bug_types(self) -> pd.DataFrame:
        """Accuracy for each kind of bug, which an average over the cases hides."""
        rows = []
        for level, bugs in self._levels():
            for (unit, bug_type), cases in bugs.groupby(["unit", "bug_type"]):
                hits = [int((cases["rank"] <= k).sum()) for k in (1, 3)]
                unseen = bool((cases["partition"] == "unseen_types").all())
                rows.append((level, unit, bug_type, unseen, _distinct(cases), len(cases), *hits))
        columns = ["impact", "unit", "bug_type", "unseen", "bugs", "cases", "top1_hits", "top3_hits"]
        return pd.DataFrame(rows, columns=columns)

    def _levels(self) -> Iterator[tuple[str, pd.DataFrame]]:
        for level, least in IMPACT_LEVELS.items():
            yield level, self.bugs if least is None else self.bugs[self.bugs["impact"] > least]

    def _groups(self) -> Iterator[tuple[tuple[str, str, str], pd.DataFrame]]:
        for level, bugs in self._levels():
            groups = {(level, ALL, ALL): bugs}
            groups |= {(level, name, ALL): bugs[bugs["partition"] == name] for name in PARTITIONS}
            groups |= {(level, ALL, unit): cases for unit, cases in bugs.groupby("unit")}
            yield from ((group, cases) for group, cases in groups.items() if len(cases))

    @cached_property
    def workload_curve(self) -> pd.DataFrame:
        """Top-1 accuracy against the number of workloads, for impact over 0.1%. Empty unless the method sums them."""
        bugs = self.bugs[self.bugs["impact"] > IMPACT_LEVELS["over_0.1pct"]]
        if self.by_workload is None or bugs.empty:
            return pd.DataFrame()
        return accuracy_by_workload_count(self.by_workload[self.units], bugs.set_index("design")["unit"])

    @property
    def confusion(self) -> pd.DataFrame:
        """Buggy designs by true unit (rows) and first-ranked unit (columns)."""
        units = sorted({*self.units, *self.bugs["unit"]})
        table = pd.crosstab(self.bugs["unit"], self.bugs["predicted"])
        return table.reindex(index=units, columns=units, fill_value=0)

    @property
    def mean_reciprocal_rank(self) -> float:
        return round(float((1 / self.bugs["rank"]).mean()), 6)

    @property
    def verdicts(self) -> dict[str, int]:
        """How often the verdict `bug` was right and wrong."""
        said_bug, is_bug = self.cases["verdict"] == "bug", self.cases["unit"] != BUG_FREE
        return {
            "buggy_designs": int(is_bug.sum()),
            "detected": int((said_bug & is_bug).sum()),
            "bug_free_designs": int((~is_bug).sum()),
            "false_alarms": int((said_bug & ~is_bug).sum()),
            "unfamiliar": int((self.cases["verdict"] == "unfamiliar").sum()),
        }


def evaluate_on(localizer: Localizer, dataset: Dataset) -> Evaluation:
    """Evaluate on every design of `dataset`, whose architectures the localizer must not have trained on."""
    _check_labels(dataset, localizer.card)
    evaluation = _evaluate(localizer, dataset, None)
    references = usual_references(dataset)
    references = references[references.isin(dataset.labels.index) & (references != references.index)]
    if not localizer.method.reads_declarations or references.empty:
        return evaluation
    return replace(evaluation, regression=_evaluate(localizer, dataset, references))


def _evaluate(localizer: Localizer, dataset: Dataset, references: pd.Series | None) -> Evaluation:
    """On all designs without a reference, or on those of `references` with theirs."""
    card, names = localizer.card, list((dataset.labels if references is None else references).index)
    designs = dataset.designs.assign(
        reference=None if references is None else dataset.designs["design"].map(references)
    )
    declared = replace(dataset, designs=designs)
    run, coverage = prepare(localizer, declared)
    scored = localizer.method.score_run(run)
    checks = check_references(localizer, declared, Tolerance())
    cases = dataset.labels.loc[names, ["architecture", "unit", "bug_type", "variation"]]
    scores = scored.by_design.loc[names, card.units]
    prior = pd.DataFrame(card.designs_per_unit, index=names)[card.units]
    is_bug = cases["unit"] != BUG_FREE

    cases["partition"] = [_partition(card, *bug) for bug in cases[["bug_type", "variation"]].fillna("").values]
    cases["partition"] = cases["partition"].where(is_bug)
    cases["impact"] = impacts(dataset)
    cases["verdict"] = [
        (checks[name].verdict if name in checks else verdict_alone(localizer, name, scored, coverage[name])).word
        for name in names
    ]
    # Of units that tie for first place, a wrong one is the prediction.
    cases["predicted"] = [
        max(card.units, key=lambda unit: (row[unit], unit != truth))
        for row, truth in zip(scores.to_dict("records"), cases["unit"], strict=True)
    ]
    cases["rank"] = np.where(is_bug, true_ranks(scores, cases["unit"]), np.nan)
    cases["prior_rank"] = np.where(is_bug, true_ranks(prior, cases["unit"]), np.nan)
    cases["top_score"] = scores.max(axis=1)
    cases["bug_free_score"] = scored.by_design.get(BUG_FREE, np.nan)
    return Evaluation(cases.reset_index(), card.units, scored.by_workload if localizer.method.sums_workloads else None)


def score_holdout(localizer: Localizer, validation: Dataset) -> HoldoutResult:
    _check_labels(validation, localizer.card)
    return HoldoutResult(
        score=_evaluate(localizer, validation, None).mean_reciprocal_rank,
        architectures=sorted(validation.designs["architecture"].unique()),
        digest=validation.digest(totals_only=True),
    )


def _check_labels(dataset: Dataset, card: ModelCard) -> None:
    designs = dataset.designs
    if designs.empty:
        raise InputError("the dataset has no design whose split is test")
    if repeated := set(designs["design"][designs["design"].duplicated()]):
        raise InputError(f"the designs table has more than one row for {listing(sorted(repeated))}")
    if unlabelled := set(dataset.counters["design"].unique()) - set(designs["design"][designs["unit"].notna()]):
        raise InputError(f"evaluation needs the unit of each design; none is given for {listing(sorted(unlabelled))}")
    if unmeasured := set(designs["design"]) - set(dataset.counters["design"].unique()):
        raise InputError(f"the dataset has no traces of {listing(sorted(unmeasured))}")
    trained = set(card.design_hashes)
    seen = {design for design, digest in dataset.design_hashes().items() if digest in trained}
    if shared := set(designs["architecture"]) & set(card.architectures) or seen:
        raise InputError(
            f"the model was trained on {listing(sorted(shared))}; evaluate it on other architectures, "
            "marked `test` in the `split` column"
        )


def _distinct(cases: pd.DataFrame) -> int:
    """A design whose bug has no type counts as a bug of its own."""
    kinds = cases["bug_type"].fillna(cases["design"])
    return len(cases[["unit", "variation"]].assign(kind=kinds).drop_duplicates())


def _partition(card: ModelCard, bug_type: str, variation: str) -> str | None:
    seen_variations, unseen_variations, unseen_types = PARTITIONS
    if not bug_type or not card.variations:
        return None
    if bug_type not in card.variations:
        return unseen_types
    return seen_variations if variation in card.variations[bug_type] else unseen_variations
