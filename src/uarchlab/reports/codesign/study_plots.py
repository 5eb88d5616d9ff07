"""A plot for each co-design study. Most have a panel for each metric."""

from collections.abc import Callable

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from uarchlab.codesign.metrics import BASELINE, METRIC_TITLES
from uarchlab.codesign.studies.study import FRUGAL, NETWORK, PAPER, RANDOM_PICKS, SEARCH, StudyResult

_COLOURS = {
    "constant": "tab:gray",
    NETWORK: "tab:purple",
    RANDOM_PICKS: "tab:brown",
    PAPER: "tab:orange",
    "svm": "tab:olive",
    "gp": "tab:blue",
    FRUGAL: "tab:green",
    SEARCH: "tab:red",
}
_BOX = {"best": "whislo", "q25": "q1", "median": "med", "q75": "q3", "worst": "whishi"}
_ERROR = "Relative mean absolute error"


def plot_study(study: StudyResult, origin: str) -> Figure:
    """`origin` names the simulator."""
    title, draw = _PLOTS[study.name]
    figure = Figure(figsize=(14, 4.2), layout="constrained")
    figure.suptitle(f"{title.format(metric=METRIC_TITLES[study.metric])} ({origin})")
    draw(figure, study)
    handles, labels = figure.axes[0].get_legend_handles_labels()
    if labels:
        figure.legend(handles, labels, loc="outside lower center", ncols=len(labels), frameon=False)
    return figure


def _by_metric(figure: Figure, table: pd.DataFrame, ylabel: str = "") -> list[tuple[Axes, pd.DataFrame]]:
    """A row of panels, each with its metric's rows of `table`."""
    parts = table.groupby("metric", sort=False)
    row = figure.subplots(1, len(parts), squeeze=False).ravel()
    row[0].set_ylabel(ylabel)
    for panel, (metric, _) in zip(row, parts, strict=True):
        panel.set_title(METRIC_TITLES[metric], fontsize="medium")
    return [(panel, part.reset_index()) for panel, (_, part) in zip(row, parts, strict=True)]


def _architecture_space(figure: Figure, study: StudyResult) -> None:
    for panel, part in _by_metric(figure, study.table, "Relative to the baseline"):
        panel.plot(part[BASELINE], label="sampled designs")
        panel.axhline(1, color="0.35", linestyle=":", label="baseline architecture")
        panel.set(xlabel="Designs, best first", ylim=(0, None))


def _compiler_space(figure: Figure, study: StudyResult) -> None:
    for panel, part in _by_metric(figure, study.table, "Relative to O1"):
        boxes = part.rename(columns=_BOX).to_dict("records")
        panel.bxp(boxes, part.index, showfliers=False, medianprops={"color": "black"})
        panel.set_xticks(part.index, part["program"], rotation=60, ha="right", rotation_mode="anchor")
        for level, marker in {"O2": "^", "O3": "s", "Os": "D"}.items():
            panel.plot(part[level], marker, fillstyle="none", label=level)
        panel.axhline(1, color="0.35", linestyle=":", label=BASELINE)


def _important_flags(figure: Figure, study: StudyResult) -> None:
    programs, flags = list(study.table["program"].cat.categories), list(study.table["flag"].cat.categories)
    figure.set_size_inches(max(1.6 + len(programs), 9), 1.6 + 0.28 * len(flags))
    panel = figure.subplots()
    for row in study.table.itertuples():
        place = programs.index(row.program), flags.index(row.flag)
        panel.text(*place, row.value, ha="center", va="center", weight="bold" if row.chance < 0.001 else "normal")
    panel.set_xticks(range(len(programs)), programs)
    panel.set_yticks(range(len(flags)), flags)
    panel.set(xlim=(-0.5, len(programs) - 0.5), ylim=(max(len(flags), 1) - 0.5, -0.5))
    panel.grid(color="0.93")


def _joint_space(figure: Figure, study: StudyResult) -> None:
    for panel, part in _by_metric(figure, study.table, "Relative to O1 on the baseline"):
        panel.fill_between(part.index, part["tuned"], part["worst"], alpha=0.2, label="best to worst setting")
        panel.plot(part[BASELINE], label=BASELINE)
        panel.plot(part["tuned"], linewidth=1, label="tuned compiler")
        panel.set(xlabel="Designs, best at O1 first", ylim=(0, None))


def _portability(figure: Figure, study: StudyResult) -> None:
    for panel, part in _by_metric(figure, study.table, "Distance from the best setting (%)"):
        panel.plot(100 * part["distance"], label="good on the baseline")
        panel.axhline(100, color="0.35", linestyle=":", label=BASELINE)
        panel.set(xlabel="Designs, nearest first", ylim=(0, None))


def _methods(figure: Figure, study: StudyResult) -> None:
    for panel, part in _by_metric(figure, study.table):
        panel.barh(part["approach"], part["rmae"], xerr=part["rmae_half_width"], color=part["approach"].map(_COLOURS))
        panel.set(xlabel=_ERROR, xlim=(0, None))
        panel.xaxis.set_major_formatter(PercentFormatter(1))
        panel.locator_params("x", nbins=4)
        panel.invert_yaxis()
        panel.label_outer()


def _training_size(figure: Figure, study: StudyResult) -> None:
    columns = {"rmae": "Error", "correlation": "Correlation of the value", "ratio_correlation": "Of tuned / O1"}
    for panel, column in zip(figure.subplots(1, len(columns)), columns, strict=True):
        for approach, curve in study.table.groupby("approach", sort=False):
            panel.plot(curve["tuned"], curve[column], "o-", markersize=4, label=approach, color=_COLOURS[approach])
        panel.set(title=columns[column], xlabel="Tuned architectures", xticks=study.table["tuned"].unique())
    figure.axes[0].set_ylim(0)
    figure.axes[0].yaxis.set_major_formatter(PercentFormatter(1))


def _per_program(figure: Figure, study: StudyResult) -> None:
    errors = study.table.pivot(index="program", columns="approach", values="rmae")[["constant", PAPER, "gp", FRUGAL]]
    panel = errors.plot.bar(ax=figure.subplots(), color=_COLOURS, legend=False, rot=0, xlabel="", ylabel=_ERROR)
    panel.yaxis.set_major_formatter(PercentFormatter(1))


def _best_design(figure: Figure, study: StudyResult) -> None:
    curves = study.curves
    parts = {"Every design": curves, "The best tenth": curves.head(max(len(curves) // 10, 3))}
    for panel, (title, part) in zip(figure.subplots(1, len(parts)), parts.items(), strict=True):
        panel.plot(part[BASELINE], ":", color="0.35", label=BASELINE)
        panel.plot(part["true"], color="black", label="tuned, true")
        for approach in (NETWORK, PAPER, "gp", FRUGAL):
            panel.plot(part[approach], ".", markersize=4, color=_COLOURS[approach], label=approach)
            chosen = part[approach][part.index == curves[approach].idxmin()]
            panel.plot(chosen, "*", markersize=12, color=_COLOURS[approach])
        panel.set(title=title, xlabel="Designs, truly best first")
        panel.locator_params("x", integer=True)
    figure.axes[0].set_ylabel("Relative to the best design")


def _regrets(panel: Axes, part: pd.DataFrame) -> None:
    for approach, points in part.groupby("approach", sort=False):
        panel.plot("simulations", "regret", "o", data=points, color=_COLOURS[approach], label=approach, clip_on=False)
    panel.set_xlabel("Simulations")
    panel.yaxis.set_major_formatter(PercentFormatter(1))


def _search_cost(figure: Figure, study: StudyResult) -> None:
    for panel, part in _by_metric(figure, study.table, "Above the sample's best"):
        panel.semilogx(study.curves[part["metric"][0]], color="black", label="iterative search, expected")
        _regrets(panel, part)


def _whole_space(figure: Figure, study: StudyResult) -> None:
    for panel, part in _by_metric(figure, study.table, "Above the best design"):
        _regrets(panel, part)
        panel.set(xlim=(0, 1.1 * study.table["simulations"].max()), ylim=(0, None))
        panel.xaxis.set_major_formatter(EngFormatter(sep=""))


_PLOTS: dict[str, tuple[str, Callable[[Figure, StudyResult], None]]] = {
    "architecture_space": ("The architecture space at O1, over all programs", _architecture_space),
    "compiler_space": ("The compiler space on the baseline architecture", _compiler_space),
    "important_flags": ("Flags that the best settings for EDD agree on; bold if p < 0.001", _important_flags),
    "joint_space": ("The joint space, over all programs", _joint_space),
    "portability": ("Settings that are good on the baseline architecture, run on the others", _portability),
    "methods": ("Error on the untuned architectures, with 95% intervals over programs", _methods),
    "training_size": ("Predicting {metric}, against training size", _training_size),
    "per_program": ("Error in {metric} for each program", _per_program),
    "best_design": ("Predicted and true {metric} over all programs; a star is a method's choice", _best_design),
    "search_cost": ("Each method's choice beside tuning on random designs of the sample", _search_cost),
    "whole_space": ("Distance from the best design of the whole space, for each seed", _whole_space),
}
