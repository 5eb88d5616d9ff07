"""The methods side by side (sections 6.2 to 6.5), on any samples of which every run is known."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from operator import call

import pandas as pd
from pydantic import Field
from scipy.stats import t as student

from uarchlab.codesign.predictors.base import LEAST_TUNED
from uarchlab.codesign.studies.replay import APPROACHES, Replay, replay
from uarchlab.codesign.studies.study import FRUGAL, NETWORK, PAPER, RANDOM_PICKS, StudyResult, slug
from uarchlab.codesign.tables.program_runs import ProgramRuns
from uarchlab.support.parallel import map_processes
from uarchlab.support.progress import progress
from uarchlab.support.settings import Settings

TOP_K = (1, 3, 10)
_BY_SIZE = ["constant", RANDOM_PICKS, PAPER, "gp"]


class AccuracySettings(Settings):
    tuned: int = Field(20, ge=LEAST_TUNED, description="architectures that the compiler is tuned on")
    sizes: list[int] = Field([5, 10, 40], description="other numbers of them, for the study of training size")
    seeds: int = Field(3, ge=1, description="each has its own random choices and, if it can, its own sample")


def accuracy_studies(
    samples: Sequence[Sequence[ProgramRuns]], metrics: Sequence[str], settings: AccuracySettings
) -> Iterator[StudyResult]:
    """`samples` has one entry for each seed. The studies of a single metric take the last."""
    jobs = [
        partial(replay, approach, truths, metrics, settings.tuned, seed)
        for seed, truths in enumerate(samples)
        for approach in [*APPROACHES, FRUGAL]
        if approach != NETWORK or seed == 0  # it is the slowest
    ]
    jobs += [partial(replay, name, samples[0], metrics[-1:], size, 0) for size in settings.sizes for name in _BY_SIZE]
    finished = progress(map_processes(call, jobs), "Comparing methods", len(jobs))
    replays = sorted(chain.from_iterable(finished), key=lambda each: (each.seed, metrics.index(each.metric)))
    main = [replayed for replayed in replays if replayed.tuned == settings.tuned]
    last = [replayed for replayed in replays if replayed.metric == metrics[-1]]
    yield methods(main)
    yield training_size([replayed for replayed in last if replayed.seed == 0 and replayed.approach in _BY_SIZE])
    yield per_program([replayed for replayed in last if replayed.tuned == settings.tuned])
    yield best_design(main)


def _summary(replays: Sequence[Replay], keys: list[str]) -> pd.DataFrame:
    """Means over seeds and then over programs. The 95% interval is over programs."""
    scores = _scores(replays)
    by_program = scores.groupby([*keys, "program"], sort=False).mean(numeric_only=True).groupby(keys, sort=False)
    cases = scores.groupby(keys, sort=False)["cases"].sum()
    half_width = student.ppf(0.975, by_program.size() - 1) * by_program["rmae"].sem()
    return by_program.mean().assign(cases=cases, rmae_half_width=half_width)


def _scores(replays: Sequence[Replay]) -> pd.DataFrame:
    return pd.concat([replayed.scores.assign(**replayed.keys) for replayed in replays]).drop(columns="seed")


def _choices(replays: Sequence[Replay]) -> pd.DataFrame:
    return pd.DataFrame([replayed.keys | replayed.choice for replayed in replays])


def methods(replays: Sequence[Replay]) -> StudyResult:
    keys = ["metric", "approach"]
    choices = _choices(replays)
    tops = {f"top{k}": choices["rank_of_best"] <= k for k in TOP_K}
    chosen = choices.assign(**tops).groupby(keys)
    table = _summary(replays, keys).join(chosen[["regret", *tops]].mean())
    table = table.assign(worst_regret=chosen["regret"].max(), seeds=chosen.size()).drop(columns="tuned")
    logged = table[["rmae", "correlation", "ratio_correlation", "coverage", "regret", "simulations", *tops]].stack()
    figures = {f"{metric}/{slug(approach)}/{name}": value for (metric, approach, name), value in logged.items()}
    seconds = {name: sum(each.seconds for each in replays if each.approach == name) for name in choices["approach"]}
    return StudyResult("methods", table.reset_index(), figures, seconds=seconds)


def training_size(replays: Sequence[Replay]) -> StudyResult:
    table = _summary(replays, ["approach", "tuned"]).reset_index().sort_values("tuned", kind="stable")
    figures = {f"{slug(entry.approach)}/rmae_at_{entry.tuned}": entry.rmae for entry in table.itertuples()}
    return StudyResult("training_size", table, figures, metric=replays[0].metric)


def per_program(replays: Sequence[Replay]) -> StudyResult:
    scores = _scores(replays).drop(columns=["metric", "tuned"])
    table = scores.groupby(["program", "approach"], sort=False).mean().reset_index()
    errors = table.pivot(index="program", columns="approach", values="rmae")[["constant", PAPER, "gp", FRUGAL]]
    figures = {f"{slug(approach)}/worst_rmae": values.max() for approach, values in errors.items()}
    return StudyResult("per_program", table, figures, metric=replays[0].metric)


def best_design(replays: Sequence[Replay]) -> StudyResult:
    """The design that each method predicts to be best, and what tuning every program on it then gives."""
    table = _choices(replays)
    first = {each.approach: each for each in replays if each.seed == 0 and each.metric == replays[-1].metric}
    paper = first[PAPER]
    curves = paper.designs.assign(**{approach: each.designs["predicted"] for approach, each in first.items()})
    curves = curves.sort_values("true", ignore_index=True) / curves["true"].min()
    errors = table.groupby(["metric", "approach"], sort=False)["error"].mean()
    figures = {f"{metric}/{slug(approach)}/error": error for (metric, approach), error in errors.items()}
    return StudyResult("best_design", table, figures, curves, paper.metric)
