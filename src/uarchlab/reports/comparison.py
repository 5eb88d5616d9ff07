"""The paper's figures, for all the methods on one dataset."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from uarchlab.localize.results import MethodResult
from uarchlab.reports.plots import plain_text, plot_top_k
from uarchlab.reports.spreadsheets import write_csv
from uarchlab.support.outputs import replacing
from uarchlab.traces.dataset import BUG_FREE

_IMPACT_BINS = {"≤ 0.1": 0.1, "0.1-1": 1, "1-2": 2, "2-3": 3, "3-4": 4, "4-5": 5, "5-10": 10, "> 10": np.inf}
_COSTS = {
    "training_cpu_seconds": "Training (CPU s)",
    "answer_seconds": "One answer (s)",
    "model_megabytes": "Size (MB)",
}


@plain_text
def write_experiments(outcomes: Sequence[MethodResult], dataset: str, folder: Path) -> None:
    """Each experiment as a plot and as the table behind it."""
    learners = [outcome for outcome in outcomes if not outcome.is_baseline] or outcomes

    def stack(part: str) -> pd.DataFrame:
        tables = [pd.DataFrame(outcome.evaluation[part]).assign(method=outcome.method) for outcome in learners]
        return pd.concat(tables, ignore_index=True)

    cases = stack("cases")
    bugs = cases[cases["unit"] != BUG_FREE].drop_duplicates("design")
    experiments = {
        "top_k": (stack("accuracy"), plot_top_k),
        "impact": (bugs[["design", "unit", "impact"]], _plot_impact),
        "workloads": (stack("workload_curve"), _plot_workloads),
        "bug_free": (cases[["method", "design", "unit", "verdict", "top_score", "bug_free_score"]], _plot_bug_free),
        "cost": (pd.DataFrame([{"method": outcome.method, **outcome.cost} for outcome in learners]), _plot_cost),
    }
    with replacing(folder, "comparison") as draft:
        draft.mkdir()
        for name, (table, plot) in experiments.items():
            write_csv(table, draft / f"{name}.csv")
            plot(table, dataset).savefig(draft / f"{name}.png", dpi=110)


def _figure(width: float, title: str) -> Figure:
    figure = Figure(figsize=(width, 3.8), layout="constrained")
    figure.suptitle(title)
    return figure


def _plot_impact(bugs: pd.DataFrame, dataset: str) -> Figure:
    """Figure 3."""
    figure = _figure(6.5, f"{dataset}: impact of the {len(bugs)} test bugs")
    bins = pd.cut(100 * bugs["impact"].astype(float), [-np.inf, *_IMPACT_BINS.values()], labels=list(_IMPACT_BINS))
    panel = figure.subplots()
    panel.bar_label(panel.bar(list(_IMPACT_BINS), bins.value_counts(sort=False)))
    panel.set(xlabel="Loss of IPC, averaged over the workloads (%)", ylabel="Designs", ymargin=0.1)
    return figure


def _plot_workloads(curves: pd.DataFrame, dataset: str) -> Figure:
    """Figure 6."""
    figure = _figure(6.5, f"{dataset}: accuracy with fewer workloads")
    panel = figure.subplots()
    for method, curve in curves.groupby("method", sort=False):
        panel.plot(curve["workloads"], curve["mean"], "o-", markersize=3, label=method)
        panel.fill_between(curve["workloads"], curve["lowest"], curve["highest"], alpha=0.2)
        panel.legend(title="mean and range of 100 draws", loc="lower right")
    panel.set(xlabel="Workloads", ylabel="Top-1 accuracy, IPC impact over 0.1%", ylim=(0, 1.04))
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _plot_bug_free(cases: pd.DataFrame, dataset: str) -> Figure:
    """Section V-D."""
    methods = cases.groupby("method", sort=False)
    figure = _figure(max(3.2 * len(methods), 6.5), f"{dataset}: scores of buggy and bug-free designs")
    panels = figure.subplots(1, len(methods), sharex=True, sharey=True, squeeze=False)[0]
    for panel, (method, designs) in zip(panels, methods, strict=True):
        points = designs[["top_score", "bug_free_score"]].to_numpy(dtype=float)
        healthy = (designs["unit"] == BUG_FREE).to_numpy()
        panel.scatter(*points[~healthy].T, s=8, alpha=0.4, label="buggy design")
        panel.scatter(*points[healthy].T, s=45, marker="x", label="bug-free design")
        panel.set(title=method, xlabel="Score of the first unit", xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    panels[0].set_ylabel("Score of the bug-free class")
    panels[0].legend(loc="upper right")
    return figure


def _plot_cost(costs: pd.DataFrame, dataset: str) -> Figure:
    """Section III-E."""
    figure = _figure(10, f"{dataset}: what the methods cost")
    panels = figure.subplots(1, len(_COSTS), sharey=True)
    for panel, (name, title) in zip(panels, _COSTS.items(), strict=True):
        panel.bar_label(panel.barh(costs["method"], costs[name]), fmt="%.3g", padding=2)
        panel.set(xlabel=title, xmargin=0.2)
    panels[0].invert_yaxis()
    return figure
