"""The verdict against a reference: is any workload, or the suite, slower than is tolerated? It needs no model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field

from uarchlab.localize.findings import Verdict
from uarchlab.localize.noise import Noise, estimate_noise
from uarchlab.localize.pairs import Pair, pair_traces
from uarchlab.localize.stalls.description import Description
from uarchlab.localize.suite import Suite, Weight
from uarchlab.support.errors import listing
from uarchlab.support.settings import Settings
from uarchlab.traces.dataset import Dataset

OTHER_CODE = "other code or inputs ran"
# In percent. Single workloads move by tenths of a percent with any change of timing, and their mean hardly does.
_WORKLOAD_TOLERANCE, _SUITE_TOLERANCE = 1.0, 0.05
# A check that could overlook a larger loss than this, and than the tolerance, has not passed.
_COARSEST_CHECK = 0.05
# Two runs that share less than this of the longer one have not been compared, unless both were stopped by time.
_LEAST_SHARED = 0.499
# Runs that share more than this did the same work, so the time of their last instructions may not go unseen.
_SAME_LENGTH = 0.99
# A program that failed early ran little but its start-up, with cold caches. That says nothing of a mean over ten
# times as many instructions, however slow it was.
_LEAST_RESOLUTION = 0.1
# Differences in the instruction mix, in events per instruction. Threads that spin and timer interrupts move the mix
# of one binary by less than the first. On gem5, one binary repeats its mix to 0.0001, and a rebuilt one whose time
# goes to unchanged libraries differs by 0.005. The phases that only the longer run reached may add the last.
_OTHER_CODE, _SAME_CODE, _MIX_OF_OTHER_PHASES = 0.02, 0.002, 0.25
# A multiplexed count is an estimate, and may be off by a tenth.
_OTHER_CODE_IN_NOISE = 0.05


class Tolerance(Settings):
    """What the user counts as a regression, in percent."""

    tolerance: float | None = Field(None, ge=0, allow_inf_nan=False, description="the loss that a workload may show")
    noise: float | None = Field(None, ge=0, le=100, description="of one run, where the runs give no evidence")

    @property
    def of_workload(self) -> float:
        return (_WORKLOAD_TOLERANCE if self.tolerance is None else self.tolerance) / 100

    @property
    def of_suite(self) -> float:
        return (_SUITE_TOLERANCE if self.tolerance is None else self.tolerance) / 100


@dataclass(frozen=True)
class WorkloadCheck:
    """`slowdown` is the growth of the time per instruction, and `cause` says why a workload is unchecked."""

    status: Literal["slower", "passed", "unchecked"]
    slowdown: float | None
    cause: str = ""


@dataclass(frozen=True)
class RegressionCheck:
    """`slowdown` is the suite's: the mean over `pairs`, the workloads that could be compared."""

    verdict: Verdict
    slowdown: float | None
    workloads: dict[str, WorkloadCheck]
    pairs: list[Pair]
    incomparable: list[Pair]

    @property
    def unchecked(self) -> list[str]:
        return _unchecked(self.workloads)


def check_regressions(
    dataset: Dataset,
    references: Mapping[str, str],
    tolerance: Tolerance,
    description: Description,
    weights: Mapping[str, Weight] | None = None,
    called: str = "the reference",
) -> dict[str, RegressionCheck]:
    """For each design that `references` gives a reference, which is `called` so in the reason."""
    checks = {}
    for design, (pairs, lacking) in pair_traces(dataset, references, description, called).items():
        early = {pair.workload for pair in pairs if pair.resolution < _LEAST_RESOLUTION and not pair.stopped_by_time}
        whole = [pair for pair in pairs if pair.workload not in early]
        lacking |= dict.fromkeys(sorted(early), "one run ended after less than a tenth of the other's instructions")
        lacking |= dict.fromkeys(_other_code(whole, description.exact and not tolerance.noise), OTHER_CODE)
        unpaired = {workload: WorkloadCheck("unchecked", None, cause) for workload, cause in lacking.items()}
        others = [pair for pair in pairs if pair.workload in unpaired]
        if pairs := [pair for pair in pairs if pair.workload not in unpaired]:
            noise = estimate_noise(pairs, description, tolerance.noise)
            slowdown = Suite.of(pairs, weights).slowdown
            verdict, workloads = _check(pairs, slowdown, unpaired, noise, tolerance, called)
            checks[design] = RegressionCheck(verdict, slowdown, workloads, pairs, others)
        else:
            verdict = Verdict("unfamiliar", "; ".join(_unchecked(unpaired)))
            checks[design] = RegressionCheck(verdict, None, unpaired, [], others)
    return checks


def _other_code(pairs: list[Pair], exact: bool) -> list[str]:
    """Once one program has clearly been rebuilt, a small difference in another is no accident."""

    def beyond(limit: float) -> list[str]:
        return [pair.workload for pair in pairs if pair.mix_distance > limit + _MIX_OF_OTHER_PHASES * (1 - pair.shared)]

    if not exact:
        return beyond(_OTHER_CODE_IN_NOISE)
    return beyond(_SAME_CODE) if beyond(_OTHER_CODE) else []


def _check(
    pairs: list[Pair],
    slowdown: float,
    unpaired: dict[str, WorkloadCheck],
    noise: Noise,
    tolerance: Tolerance,
    called: str,
) -> tuple[Verdict, dict[str, WorkloadCheck]]:
    checked = {
        pair.workload: _check_workload(pair, limit, noise, tolerance.of_workload)
        for pair, limit in zip(pairs, noise.limits.tolist(), strict=True)
    }
    workloads = dict(sorted((checked | unpaired).items()))
    is_slower = slowdown > max(tolerance.of_suite, noise.suite_limit)
    is_slower |= any(check.status == "slower" for check in checked.values())

    remarks = [f"{_change(slowdown)} than {called}" if slowdown else f"as fast as {called}"]
    worst = max(pairs, key=lambda pair: (checked[pair.workload].status == "slower", pair.slowdown))
    if len(pairs) > 1 and worst.slowdown > 0:
        where = "at worst" if worst.slowdown == max(pair.slowdown for pair in pairs) else "most clearly"
        remarks[0] += f" overall; {where} {_change(worst.slowdown)}, in {worst.workload}"
    if clocked := next((pair for pair in pairs if pair.clocks_differ), None):
        clocks = f"{clocked.after.clock_ghz:.3g} GHz against {clocked.before.clock_ghz:.3g}"
        remarks.append(f"the clocks differ ({clocks}), so time is compared, and not IPC")
    if unequal := [pair.workload for pair in pairs if pair.shared < 1 - tolerance.of_workload]:
        remarks.append(f"the runs of {listing(unequal)} differ in length, and are compared per instruction")
    if noise.has_evidence and noise.limits.any():
        remarks.append(f"noise could hide {np.median(noise.limits):.1%} in a workload")
    unchecked = _unchecked(workloads)
    verdict = Verdict("bug" if is_slower else "unfamiliar" if unchecked else "no-bug", "; ".join(remarks + unchecked))
    return verdict, workloads


def _check_workload(pair: Pair, limit: float, noise: Noise, tolerated: float) -> WorkloadCheck:
    """`limit` is the largest slowdown that noise could cause."""
    slowdown, cause = pair.slowdown, ""
    if slowdown > max(tolerated, limit):
        if not pair.may_be_identical:
            return WorkloadCheck("slower", slowdown)
        cause = "only the window that was cut short looks slower"
    elif pair.shared < _LEAST_SHARED and not pair.stopped_by_time:
        cause = "one run is less than half as long as the other"
    elif pair.shared > _SAME_LENGTH and pair.whole_slowdown > max(tolerated, limit, 1 - _SAME_LENGTH):
        cause = "one run stalls in its last instructions, which the other did not run"
    elif limit > max(_COARSEST_CHECK, tolerated) and slowdown + limit > tolerated:
        cause = f"a loss of up to {noise.limits.max():.0%} cannot be told from noise" + (
            " (repeat the runs more often)"
            if noise.has_evidence
            else " (there is one run of each: repeat them, as perf stat -r does, or give --noise)"
        )
    return WorkloadCheck("unchecked" if cause else "passed", slowdown, cause)


def _change(slowdown: float) -> str:
    """Both directions are shares of the reference's time."""
    return f"{abs(slowdown):.{1 if abs(slowdown) >= 0.01 else 2}%} {'slower' if slowdown > 0 else 'faster'}"


def _unchecked(workloads: Mapping[str, WorkloadCheck]) -> list[str]:
    by_cause: dict[str, list[str]] = {}
    for workload, check in workloads.items():
        if check.status == "unchecked":
            by_cause.setdefault(check.cause, []).append(workload)
    return [f"not checked, since {cause}: {listing(names)}" for cause, names in by_cause.items()]
