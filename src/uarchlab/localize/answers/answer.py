"""The answer for one design."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from uarchlab.localize.answers.coverage import Coverage, align
from uarchlab.localize.answers.verdict import units_without_counters, verdict_alone
from uarchlab.localize.declarations import declarations, declared_parameters
from uarchlab.localize.findings import Evidence, Vote
from uarchlab.localize.method import Scores
from uarchlab.localize.model import Localizer
from uarchlab.localize.slowdown import RegressionCheck, Tolerance, check_regressions
from uarchlab.localize.stalls.description import Description, description_of
from uarchlab.localize.stalls.general.evidence import Change
from uarchlab.support.errors import InputError, listing
from uarchlab.support.progress import progress
from uarchlab.traces.dataset import BUG_FREE, Dataset
from uarchlab.validation.report import describe
from uarchlab.validation.trace_checks import damaged_traces

_MOST_VOTES = 3


@dataclass(frozen=True)
class RankedUnit:
    unit: str
    score: float
    evidence: Sequence[Evidence | Vote | Change]


@dataclass(frozen=True)
class Answer:
    """`ranking` lists the real units, best first. The fields after it say what the ranking could not use, and
    `unchecked` what the verdict does not cover.
    """

    design: str
    verdict: str
    reason: str
    bug_probability: float | None
    ranking: list[RankedUnit]
    missing_workloads: list[str]
    unknown_workloads: list[str]
    missing_counters: list[str]
    missing_parameters: list[str]
    units_without_counters: list[str]
    unchecked: list[str]


def answer_designs(
    localizer: Localizer, run: Dataset, coverage: Mapping[str, Coverage], checks: Mapping[str, RegressionCheck]
) -> list[Answer]:
    """For the designs that `coverage` names."""
    scores = localizer.method.score_run(run)
    designs = progress(coverage, "Answering", len(coverage))
    return [_answer(localizer, design, scores, coverage[design], checks.get(design)) for design in designs]


def check_references(localizer: Localizer, dataset: Dataset, tolerance: Tolerance) -> dict[str, RegressionCheck]:
    """Of each design that has a reference, on all its workloads. Of the model, only a user's description is read."""
    references = declarations(dataset).set_index("design")["reference"].dropna().to_dict()
    if not references:
        return {}
    own = Description.parse(localizer.card.settings.get("description"), "the model's description")
    return check_regressions(dataset, references, tolerance, own.over(description_of(dataset)))


def prepare(localizer: Localizer, dataset: Dataset) -> tuple[Dataset, dict[str, Coverage]]:
    """What the method may see of `dataset`. Damaged traces are refused, since they would still get a confident
    answer."""
    if dataset.counters.empty:
        raise InputError("the run has no windows")
    if failures := damaged_traces(dataset):
        raise InputError(f"the traces cannot be used\n{describe(failures)}")
    windows, coverage = align(dataset, localizer.card, localizer.method.counters)
    run = Dataset(windows, dataset.designs)
    if not localizer.method.reads_declarations:
        return run, coverage
    run = Dataset(windows, declarations(run), dataset.architectures)
    declared = declared_parameters(run).reindex(columns=localizer.method.parameters)
    for design, reference in run.labels["reference"].items():
        if isinstance(reference, str):
            own, other = coverage[design], coverage[reference]
            workloads = sorted({*own.missing_workloads, *other.missing_workloads})
            counters = sorted({*own.missing_counters, *other.missing_counters})
            coverage[design] = replace(own, missing_workloads=workloads, missing_counters=counters)
        else:
            undeclared = list(declared.columns[declared.loc[design].isna()])
            coverage[design] = replace(coverage[design], missing_parameters=undeclared)
    return run, coverage


def _answer(
    localizer: Localizer, design: str, scores: Scores, coverage: Coverage, check: RegressionCheck | None
) -> Answer:
    evidence = scores.explain(design) if scores.explain else None
    classes = scores.by_design.loc[design].to_dict()
    votes = {} if scores.by_workload is None else scores.by_workload.loc[design].to_dict()
    ranking = []
    for unit in sorted(classes.keys() - {BUG_FREE}, key=lambda unit: (-classes[unit], unit)):
        strongest = sorted(votes.get(unit, {}).items(), key=lambda vote: -vote[1])[:_MOST_VOTES]
        ranking.append(
            RankedUnit(unit, classes[unit], evidence[unit] if evidence else [Vote(*vote) for vote in strongest])
        )
    uncounted = units_without_counters(localizer, coverage)
    if check:
        verdict, unchecked = check.verdict, check.unchecked
    else:
        verdict, unchecked = verdict_alone(localizer, design, scores, coverage), _unchecked(coverage, uncounted)
    lacks = vars(coverage) | {"unchecked": unchecked, "units_without_counters": uncounted}
    return Answer(design, verdict.word, verdict.reason, verdict.chance, ranking, **lacks)


def _unchecked(coverage: Coverage, uncounted: list[str]) -> list[str]:
    causes = {
        "the run lacks them": coverage.missing_workloads,
        "the model does not know them": coverage.unknown_workloads,
        "the run has no counters for them": uncounted,
    }
    return [f"not checked, since {cause}: {listing(names)}" for cause, names in causes.items() if names]
