"""The architecture, compiler and joint spaces (sections 3.2, 3.4 and 4.1), and how settings travel (4.2)."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.stats import gmean

from uarchlab.codesign.metrics import BASELINE, METRICS
from uarchlab.codesign.studies.study import Study, add_legend, panels
from uarchlab.codesign.studies.truth import ORIGIN, Truth

_LEVELS = {"O2": "^", "O3": "s", "Os": "D"}
_GOOD_SHARE = 0.05


def _over_programs(truth: Truth, metric: str, pick: Callable[[pd.DataFrame], pd.Series]) -> np.ndarray:
    return gmean([pick(runs.values(metric)) for runs in truth.sample]) / truth.unit(metric)


def _joint_table(truth: Truth) -> pd.DataFrame:
    picks: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
        BASELINE: lambda values: values[BASELINE],
        "tuned": lambda values: values.min(axis="columns"),
        "worst": lambda values: values.max(axis="columns"),
    }
    parts = [
        pd.DataFrame(
            {"metric": metric, "architecture": truth.sample[0].architectures}
            | {name: _over_programs(truth, metric, pick) for name, pick in picks.items()}
        ).sort_values(BASELINE)
        for metric in METRICS
    ]
    return pd.concat(parts, ignore_index=True)


def architecture_space(truth: Truth) -> Study:
    table = _joint_table(truth)[["metric", "architecture", BASELINE]]
    plot, row = panels(f"The architecture space at O1, over all programs ({ORIGIN})", METRICS)
    figures: dict[str, float] = {}
    for panel, metric in zip(row, METRICS, strict=True):
        values = table[BASELINE][table["metric"] == metric].to_numpy()
        panel.plot(values, label="sampled designs")
        panel.axhline(1, color="0.35", linestyle=":", label="baseline architecture")
        panel.set(xlabel="Designs, best first", ylim=(0, None))
        figures |= {f"{metric}/best": values.min(), f"{metric}/share_beating_baseline": (values < 1).mean()}
    row[0].set_ylabel("Relative to the baseline")
    add_legend(plot)
    return Study("architecture_space", table, plot, figures)


def on_xscale(truth: Truth, metric: str) -> pd.DataFrame:
    """The settings that worked, each with its binary's `value` on the baseline architecture over O1's."""
    values = pd.concat({runs.program: runs.values(metric).iloc[0].rename("value") for runs in truth.xscale})
    relative = values.div(values.xs(BASELINE, level=1), level=0).rename("value")
    return truth.ground.settings.dropna(subset="binary").join(relative, on=["program", "binary"])


def compiler_space(truth: Truth) -> Study:
    title = f"The compiler space on the baseline architecture ({ORIGIN})"
    plot, row = panels(title, METRICS, width=max(3.4, 0.24 * len(truth.xscale)), height=4.4)
    parts = []
    figures: dict[str, float] = {}
    for panel, metric in zip(row, METRICS, strict=True):
        values = on_xscale(truth, metric).pivot(index="setting", columns="program", values="value")
        levels = values.reindex(list(_LEVELS)).T
        spread = values.quantile([0, 0.25, 0.5, 0.75, 1]).set_axis(["best", "q25", "median", "q75", "worst"]).T
        parts.append(spread.join(levels).reset_index().assign(metric=metric))
        panel.boxplot([values[name].dropna() for name in values], whis=(0, 100), medianprops={"color": "black"})
        panel.set_xticks(
            places := range(1, len(levels) + 1), levels.index, rotation=60, ha="right", rotation_mode="anchor"
        )
        for level, marker in _LEVELS.items():
            panel.plot(places, levels[level], marker, fillstyle="none", label=level)
        panel.axhline(1, color="0.35", linestyle=":", label=BASELINE)
        figures |= {f"{metric}/{name}": gmean(parts[-1][name].dropna()) for name in ("best", "worst", *_LEVELS)}
    row[0].set_ylabel("Relative to O1")
    add_legend(plot)
    return Study("compiler_space", pd.concat(parts).set_index("metric").reset_index(), plot, figures)


def joint_space(truth: Truth) -> Study:
    table = _joint_table(truth)
    plot, row = panels(f"The joint space, over all programs ({ORIGIN})", METRICS)
    figures = {}
    for panel, metric in zip(row, METRICS, strict=True):
        part = table[table["metric"] == metric].reset_index()
        panel.fill_between(part.index, part["tuned"], part["worst"], alpha=0.2, label="best to worst setting")
        panel.plot(part[BASELINE], label=BASELINE)
        panel.plot(part["tuned"], linewidth=1, label="tuned compiler")
        panel.set(xlabel="Designs, best at O1 first", ylim=(0, None))
        figures[f"{metric}/best"] = part["tuned"].min()
        figures[f"{metric}/regret_of_choosing_at_O1"] = part["tuned"].iloc[0] / part["tuned"].min() - 1
    row[0].set_ylabel("Relative to O1 on the baseline")
    add_legend(plot)
    return Study("joint_space", table, plot, figures)


def near_best(values: pd.Series) -> pd.Series:
    """Whether each of the `values`, relative to O1's, is within a twentieth of the way from the best to O1."""
    return values <= values.min() + _GOOD_SHARE * (1 - values.min())


def portability(truth: Truth) -> Study:
    """How far the settings that are good on the baseline are from the best elsewhere: 0 is the best, and 1 is O1."""
    plot, row = panels(f"Settings that are good on the baseline architecture, run on the others ({ORIGIN})", METRICS)
    parts, figures = [], {}
    for panel, metric in zip(row, METRICS, strict=True):
        means = []
        for runs, xscale in zip(truth.sample, truth.xscale, strict=True):
            at_home = xscale.values(metric).iloc[0]
            means.append(runs.values(metric).loc[:, near_best(at_home / at_home[BASELINE])].mean(axis="columns"))
        part = _joint_table(truth).query("metric == @metric").set_index("architecture").drop(columns="worst")
        part["good_on_baseline"] = pd.Series(gmean(means) / truth.unit(metric), means[0].index)
        part["distance"] = (part["good_on_baseline"] - part["tuned"]) / (part[BASELINE] - part["tuned"])
        parts.append(part.sort_values("distance").reset_index())
        panel.plot(100 * parts[-1]["distance"], label="good on the baseline")
        panel.axhline(100, color="0.35", linestyle=":", label=BASELINE)
        panel.set(xlabel="Designs, nearest first", ylim=(0, None))
        figures[f"{metric}/median_distance"] = part["distance"].median()
        figures[f"{metric}/share_worse_than_O1"] = (part["distance"] > 1).mean()
    row[0].set_ylabel("Distance from the best setting (%)")
    add_legend(plot)
    return Study("portability", pd.concat(parts), plot, figures)
