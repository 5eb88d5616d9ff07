"""The methods side by side (sections 6.2 to 6.5), on any samples of which every run is known."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter
from pydantic import Field
from scipy.stats import gmean

from uarchlab.codesign.metrics import BASELINE, METRIC_TITLES
from uarchlab.codesign.predictors.base import LEAST_TUNED
from uarchlab.codesign.program_runs import ProgramRuns
from uarchlab.codesign.studies.study import (
    COLOURS,
    FRUGAL,
    NETWORK,
    PAPER,
    RANDOM_PICKS,
    Study,
    add_legend,
    half_width,
    panels,
    slug,
)
from uarchlab.codesign.studies.trials import APPROACHES, Trial, run_trial
from uarchlab.support.progress import progress
from uarchlab.support.settings import Settings

TOP_K = (1, 3, 10)
_BY_SIZE = ["constant", RANDOM_PICKS, PAPER, "gp"]


class AccuracySettings(Settings):
    tuned: int = Field(20, ge=LEAST_TUNED, description="architectures that the compiler is tuned on")
    sizes: list[int] = Field([5, 10, 40], description="other numbers of them, for the study of training size")
    seeds: int = Field(3, ge=1, description="each has its own random choices and, if it can, its own sample")


def accuracy_studies(
    samples: Sequence[Sequence[ProgramRuns]], metrics: Sequence[str], settings: AccuracySettings, origin: str
) -> list[Study]:
    """`samples` has one entry for each seed. The studies of a single metric take the last."""
    cases = [
        (approach, truths, metric, settings.tuned, seed)
        for seed, truths in enumerate(samples)
        for metric in metrics
        for approach in [*APPROACHES, FRUGAL]
        if approach != NETWORK or seed == 0  # it takes longer than all the others together
    ]
    cases += [(approach, samples[0], metrics[-1], size, 0) for size in settings.sizes for approach in _BY_SIZE]
    trials = [run_trial(*case) for case in progress(cases, "Trials", len(cases))]
    main = [trial for trial in trials if trial.tuned == settings.tuned]
    last = [trial for trial in trials if trial.metric == metrics[-1]]
    return [
        methods(main, origin),
        training_size([trial for trial in last if trial.seed == 0 and trial.approach in _BY_SIZE], origin),
        per_program([trial for trial in last if trial.tuned == settings.tuned], origin),
        best_design(main, origin),
    ]


def _summary(trials: Sequence[Trial], keys: list[str]) -> pd.DataFrame:
    """Means over seeds and then over programs. The 95% interval is over programs."""
    scores = pd.concat([trial.scores for trial in trials]).drop(columns="seed")
    by_program = scores.groupby([*keys, "program"], sort=False).mean(numeric_only=True).groupby(keys, sort=False)
    cases = scores.groupby(keys, sort=False)["cases"].sum()
    return by_program.mean().assign(cases=cases, rmae_half_width=by_program["rmae"].agg(half_width))


def _choices(trials: Sequence[Trial]) -> pd.DataFrame:
    rows = []
    for trial in trials:
        chosen = trial.predicted.argmin()
        rows.append(
            trial.keys
            | {
                "simulations": trial.simulations,
                "design": trial.truths[0].architectures[chosen],
                "predicted": trial.predicted[chosen],
                "verified": trial.true[chosen],
                "error": abs(trial.predicted[chosen] / trial.true[chosen] - 1),
                "regret": trial.regret,
                "rank_of_best": trial.rank_of_best,
            }
        )
    return pd.DataFrame(rows)


def methods(trials: Sequence[Trial], origin: str) -> Study:
    keys = ["metric", "approach"]
    choices = _choices(trials)
    tops = {f"top{k}": choices["rank_of_best"] <= k for k in TOP_K}
    chosen = choices.assign(**tops).groupby(keys)
    table = _summary(trials, keys).join(chosen[["regret", *tops]].mean())
    table = table.assign(worst_regret=chosen["regret"].max(), seeds=chosen.size()).drop(columns="tuned")

    metrics = list(table.index.unique("metric"))
    title = f"Error on the untuned architectures, with 95% intervals over programs ({origin})"
    plot, row = panels(title, metrics, width=3.1, height=3.4)
    for panel, metric in zip(row, metrics, strict=True):
        part = table.loc[metric]
        panel.barh(part.index, part["rmae"], xerr=part["rmae_half_width"], color=[COLOURS[n] for n in part.index])
        panel.set(xlabel="Relative mean absolute error", xlim=(0, None))
        panel.xaxis.set_major_formatter(PercentFormatter(1))
        panel.locator_params("x", nbins=4)
        panel.invert_yaxis()
        panel.tick_params(labelleft=panel is row[0])
    logged = table[["rmae", "correlation", "ratio_correlation", "coverage", "regret", "simulations", *tops]].stack()
    figures = {f"{metric}/{slug(approach)}/{name}": value for (metric, approach, name), value in logged.items()}
    return Study("methods", table.reset_index(), plot, figures)


def training_size(trials: Sequence[Trial], origin: str) -> Study:
    table = _summary(trials, ["approach", "tuned"]).reset_index().sort_values("tuned", kind="stable")
    columns = {"rmae": "Error", "correlation": "Correlation of the value", "ratio_correlation": "Of tuned / O1"}
    title = f"Predicting {METRIC_TITLES[trials[0].metric]}, against training size ({origin})"
    plot, row = panels(title, list(columns.values()))
    for panel, column in zip(row, columns, strict=True):
        for approach, curve in table.groupby("approach", sort=False):
            panel.plot(curve["tuned"], curve[column], "o-", markersize=4, label=approach, color=COLOURS[approach])
        panel.set(xlabel="Tuned architectures", xticks=table["tuned"].unique())
    row[0].set_ylim(0)
    row[0].yaxis.set_major_formatter(PercentFormatter(1))
    add_legend(plot)
    figures = {f"{slug(entry.approach)}/rmae_at_{entry.tuned}": entry.rmae for entry in table.itertuples()}
    return Study("training_size", table, plot, figures)


def per_program(trials: Sequence[Trial], origin: str) -> Study:
    scores = pd.concat([trial.scores for trial in trials]).drop(columns=["seed", "metric", "tuned"])
    table = scores.groupby(["program", "approach"], sort=False).mean().reset_index()
    errors = table.pivot(index="program", columns="approach", values="rmae")[["constant", PAPER, "gp", FRUGAL]]
    plot, (panel,) = panels(
        f"Error in {METRIC_TITLES[trials[0].metric]} for each program ({origin})", [""], width=len(errors)
    )
    places, step = np.arange(len(errors)), 1 / (errors.shape[1] + 1)
    for number, (approach, values) in enumerate(errors.items()):
        panel.bar(places + step * (number + 1) - 0.5, values, step, label=approach, color=COLOURS[approach])
    panel.set_xticks(places, errors.index)
    panel.set(ylabel="Relative mean absolute error", xlim=(-0.5, len(errors) - 0.5))
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    add_legend(plot)
    figures = {f"{slug(approach)}/worst_rmae": values.max() for approach, values in errors.items()}
    return Study("per_program", table, plot, figures)


def best_design(trials: Sequence[Trial], origin: str) -> Study:
    """The design that each method predicts to be best, and what tuning every program on it then gives."""
    table = _choices(trials)
    first = {trial.approach: trial for trial in trials if trial.seed == 0 and trial.metric == trials[-1].metric}
    paper = first[PAPER]
    order, unit = np.argsort(paper.true), paper.true.min()
    baseline = gmean([truth.values(paper.metric)[BASELINE] for truth in paper.truths])
    title = (
        f"Predicted and true {METRIC_TITLES[paper.metric]} over all programs; a star is a method's choice ({origin})"
    )
    plot, row = panels(title, ["Every design", "The best tenth"], width=5, height=4.4)
    for panel, shown in zip(row, (order, order[: max(len(order) // 10, 3)]), strict=True):
        panel.plot(baseline[shown] / unit, ":", color="0.35", label=BASELINE)
        panel.plot(paper.true[shown] / unit, color="black", label="tuned, true")
        for approach in (NETWORK, PAPER, "gp", FRUGAL):
            predicted, colour = first[approach].predicted / unit, COLOURS[approach]
            panel.plot(predicted[shown], ".", markersize=4, color=colour, label=approach)
            chosen = np.flatnonzero(shown == predicted.argmin())
            panel.plot(chosen, predicted[shown[chosen]], "*", markersize=12, color=colour)
        panel.set_xlabel("Designs, truly best first")
        panel.locator_params("x", integer=True)
    row[0].set_ylabel("Relative to the best design")
    add_legend(plot)
    errors = table.groupby(["metric", "approach"], sort=False)["error"].mean()
    figures = {f"{metric}/{slug(approach)}/error": error for (metric, approach), error in errors.items()}
    return Study("best_design", table, plot, figures)
