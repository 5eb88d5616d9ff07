"""The architecture, compiler and joint spaces (sections 3.2, 3.4 and 4.1), and how settings travel (4.2)."""

import pandas as pd
from scipy.stats import gmean

from uarchlab.codesign.metrics import BASELINE, METRICS
from uarchlab.codesign.studies.ground_truth import GroundTruth
from uarchlab.codesign.studies.study import StudyResult
from uarchsim.flags.space import LEVELS

_QUANTILES = {"best": 0, "q25": 0.25, "median": 0.5, "q75": 0.75, "worst": 1}
_GOOD_SHARE = 0.05  # the paper's, in section 4.2


def _joint_table(truth: GroundTruth, metric: str) -> pd.DataFrame:
    """O1, the best and the worst setting on each sampled design, over all programs; the best at O1 first."""
    values = [runs.values(metric) for runs in truth.sample]
    columns = {
        BASELINE: gmean([program[BASELINE] for program in values]),
        "tuned": gmean([program.min(axis="columns") for program in values]),
        "worst": gmean([program.max(axis="columns") for program in values]),
    }
    return (pd.DataFrame(columns, values[0].index) / truth.unit(metric)).sort_values(BASELINE)


def _stacked(by_metric: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(by_metric, names=["metric"]).reset_index()


def architecture_space(truth: GroundTruth) -> StudyResult:
    parts, figures = {}, {}
    for metric in METRICS:
        parts[metric] = part = _joint_table(truth, metric)[[BASELINE]]
        figures[f"{metric}/best"] = part[BASELINE].min()
        figures[f"{metric}/share_beating_baseline"] = (part[BASELINE] < 1).mean()
    return StudyResult("architecture_space", _stacked(parts), figures)


def on_xscale(truth: GroundTruth, metric: str) -> pd.DataFrame:
    """The settings that worked, each with its binary's `value` on the baseline architecture over O1's."""
    values = pd.concat({runs.program: runs.values(metric).iloc[0].rename("value") for runs in truth.xscale})
    relative = values.div(values.xs(BASELINE, level=1), level=0).rename("value")
    return truth.settings.dropna(subset="binary").join(relative, on=["program", "binary"])


def compiler_space(truth: GroundTruth) -> StudyResult:
    parts = {}
    figures: dict[str, float] = {}
    for metric in METRICS:
        values = on_xscale(truth, metric).pivot(index="setting", columns="program", values="value")
        spread = values.quantile(list(_QUANTILES.values())).set_axis(list(_QUANTILES))
        parts[metric] = part = pd.concat([spread, values.reindex(LEVELS[1:])]).T
        figures |= {f"{metric}/{name}": gmean(part[name].dropna()) for name in ("best", "worst", *LEVELS[1:])}
    return StudyResult("compiler_space", _stacked(parts), figures)


def joint_space(truth: GroundTruth) -> StudyResult:
    parts, figures = {}, {}
    for metric in METRICS:
        parts[metric] = part = _joint_table(truth, metric)
        figures[f"{metric}/best"] = part["tuned"].min()
        figures[f"{metric}/regret_of_choosing_at_O1"] = part["tuned"].iloc[0] / part["tuned"].min() - 1
    return StudyResult("joint_space", _stacked(parts), figures)


def near_best(values: pd.Series) -> pd.Series:
    """Whether each of the `values`, relative to O1's, is within a twentieth of the way from the best to O1."""
    return values <= values.min() + _GOOD_SHARE * (1 - values.min())


def portability(truth: GroundTruth) -> StudyResult:
    """How far the settings that are good on the baseline are from the best elsewhere: 0 is the best, and 1 is O1."""
    parts, figures = [], {}
    for metric in METRICS:
        means = []
        for runs, xscale in zip(truth.sample, truth.xscale, strict=True):
            at_home = xscale.values(metric).iloc[0]
            means.append(runs.values(metric).loc[:, near_best(at_home / at_home[BASELINE])].mean(axis="columns"))
        part = _joint_table(truth, metric).drop(columns="worst")
        part.insert(0, "metric", metric)
        part["good_on_baseline"] = pd.Series(gmean(means) / truth.unit(metric), means[0].index)
        part["distance"] = (part["good_on_baseline"] - part["tuned"]) / (part[BASELINE] - part["tuned"])
        parts.append(part.sort_values("distance").reset_index())
        figures[f"{metric}/median_distance"] = part["distance"].median()
        figures[f"{metric}/share_worse_than_O1"] = (part["distance"] > 1).mean()
    return StudyResult("portability", pd.concat(parts), figures)
