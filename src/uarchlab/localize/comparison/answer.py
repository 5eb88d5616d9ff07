"""How much slower the runs after are than the runs before, where the time went, and what did it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from uarchlab.localize.comparison.causes import Part, split_slowdown
from uarchlab.localize.comparison.differences import Difference, cpu_difference, run_differences
from uarchlab.localize.comparison.moved import moved_counters
from uarchlab.localize.comparison.speeds import SuiteResult, WorkloadResult, suite_result, workload_results
from uarchlab.localize.pair_rates import Counters, PairRates
from uarchlab.localize.slowdown import RegressionCheck, Tolerance, check_regressions
from uarchlab.localize.stalls.description import Description, description_of
from uarchlab.localize.stalls.general.evidence import Change
from uarchlab.localize.stalls.general.model import GeneralModel, Suspect
from uarchlab.localize.suite import Suite, Weight
from uarchlab.traces.dataset import TOTALS, Dataset, counts


@dataclass(frozen=True)
class Inputs:
    """As the user gave them. `source` is the tool that wrote the runs, or `none` if that is not known."""

    before: str
    after: str
    source: str
    weights: str | None


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """`ranking` lists the units, best first, and is empty unless something got slower. `unseen_units` could not be
    ranked, for want of counters; where none could, `moved` has the counters that moved most. `unchecked` says what
    the verdict does not cover.
    """

    verdict: str
    reason: str
    suite: SuiteResult | None = None
    workloads: list[WorkloadResult]
    causes: list[Part] = field(default_factory=list)
    ranking: list[Suspect] = field(default_factory=list)
    unseen_units: list[str] = field(default_factory=list)
    moved: list[Change] = field(default_factory=list)
    differences: list[Difference]
    unchecked: list[str]
    notes: list[str] = field(default_factory=list)
    model: str
    inputs: Inputs


def compare_runs(
    runs: Dataset,
    tolerance: Tolerance,
    weights: Mapping[str, Weight] | None,
    model: GeneralModel,
    model_name: str,
    inputs: Inputs,
) -> Comparison:
    """`runs` holds one design and its reference."""
    description = description_of(runs)
    check = _check(runs, tolerance, description, weights)
    answer = Comparison(
        verdict=check.verdict.word,
        reason=check.verdict.reason,
        workloads=workload_results(check, weights),
        differences=run_differences(check, description),
        unchecked=check.unchecked,
        model=model_name,
        inputs=inputs,
    )
    if not check.pairs:
        return answer

    names = TOTALS + runs.counter_names
    rates = PairRates.of(check.pairs, counts(runs.counters, names), Counters(names))
    suite = Suite.of(check.pairs, weights)
    answer = replace(answer, suite=suite_result(suite, bool(weights)))
    if cpus := cpu_difference(rates):
        note = "No cause or unit is named, since the two CPU models do not count the same things"
        return replace(answer, differences=[cpus, *answer.differences], notes=[note])
    causes, by_workload = split_slowdown(suite, rates, description.name)
    workloads = [replace(result, causes=by_workload.get(result.workload, {})) for result in answer.workloads]
    answer = replace(answer, workloads=workloads, causes=causes)
    if not _is_slower(check, tolerance):
        return answer
    if _is_only_the_clock(runs, check, tolerance, description):
        return replace(answer, reason=f"{answer.reason}; the slower clock explains the loss, so no unit is to blame")
    return _with_suspects(answer, _without_gains_of_the_clock(rates, check), model)


def _check(
    runs: Dataset, tolerance: Tolerance, description: Description, weights: Mapping[str, Weight] | None = None
) -> RegressionCheck:
    references = runs.labels["reference"].dropna().to_dict()
    [check] = check_regressions(runs, references, tolerance, description, weights, "the run before").values()
    return check


def _is_slower(check: RegressionCheck, tolerance: Tolerance) -> bool:
    """A loss that may be noise is worth a ranking too, unless the verdict is `no-bug`."""
    if check.verdict.word != "unfamiliar":
        return check.verdict.word == "bug"
    return any(pair.slowdown > tolerance.of_workload and not pair.may_be_identical for pair in check.pairs)


def _is_only_the_clock(runs: Dataset, check: RegressionCheck, tolerance: Tolerance, description: Description) -> bool:
    """Whether a clock got slower, and no workload needs more cycles than is tolerated."""
    if not any(pair.period_ratio > 1 for pair in check.pairs):
        return False
    unclocked = replace(runs, measurements=runs.measured.drop(columns="clock_ghz").reset_index())
    return all(own.status != "slower" for own in _check(unclocked, tolerance, description).workloads.values())


def _without_gains_of_the_clock(rates: PairRates, check: RegressionCheck) -> PairRates:
    """At a faster clock memory takes more cycles, which is no fault in a workload that takes less time."""
    rows = [row for row, pair in enumerate(check.pairs) if pair.period_ratio >= 1 or pair.slowdown > 0]
    return rates.take(rows)


def _with_suspects(answer: Comparison, rates: PairRates, model: GeneralModel) -> Comparison:
    source = answer.inputs.source
    unseen = model.unseen_units(rates, source)
    if ranking := model.rank(rates, source):
        return replace(answer, ranking=ranking, unseen_units=unseen)
    if len(rates.counters.names) == len(TOTALS):
        cause = "the runs count only instructions and cycles"
    elif source == "none":
        cause = "the counters are not named as gem5, ChampSim, perf or the built-in simulator name them"
    else:
        cause = "the runs have none of the counters that tell one unit from another"
    return replace(
        answer, unseen_units=unseen, moved=moved_counters(rates), notes=[f"No unit is ranked, since {cause}"]
    )
