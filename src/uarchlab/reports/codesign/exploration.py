"""An exploration's files: one HTML page that needs no other, the same figures as JSON, and the Pareto front."""

import base64
import io
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from uarchlab.codesign.exploration.results import Exploration
from uarchlab.codesign.metrics import METRIC_TITLES
from uarchlab.reports.spreadsheets import write_csv
from uarchlab.reports.templates import page_templates
from uarchlab.support.outputs import replacing
from uarchsim.flags.space import LEVELS

KIND = "exploration"
_MOST_POINTS = 30_000
_SHOWN_PERCENTILE = 80  # the worst designs would squeeze the front into a corner


def write_exploration(exploration: Exploration, output: Path) -> None:
    front = pd.DataFrame(
        {"architecture": design.architecture, "area": design.area, exploration.metric: design.value}
        | design.parameters
        | {f"setting of {choice.program}": choice.setting for choice in design.programs}
        for design in exploration.front
    )
    with replacing(output, KIND) as draft:
        draft.mkdir()
        (draft / "report.html").write_text(_page(exploration), encoding="utf-8")
        (draft / "exploration.json").write_text(json.dumps(exploration.summary(), default=asdict, indent=2) + "\n")
        write_csv(front, draft / "front.csv")


def _page(exploration: Exploration) -> str:
    templates = page_templates(Path(__file__).parent)
    templates.filters["figure"] = lambda value: "" if value is None else f"{value:.4g}"
    templates.filters["count"] = lambda value: f"{value:,.0f}"
    templates.filters["ratio"] = lambda value: f"{value:.3f}" if value >= 0.1 else f"{value:.3g}"
    reference = (exploration.baseline or exploration.best).value
    return templates.get_template("exploration.html").render(
        **exploration.summary(),
        title=METRIC_TITLES[exploration.metric],
        levels=LEVELS,
        reference=reference,
        plot=_plot_front(exploration, reference),
    )


def _plot_front(exploration: Exploration, reference: float) -> str | None:
    """A PNG in base 64, if the designs have areas."""
    area, values = exploration.landscape.area, exploration.landscape.values / reference
    if area is None:
        return None
    best, baseline, exact = exploration.best, exploration.baseline, exploration.simulations is None
    figure = Figure(figsize=(9, 4.6), layout="constrained")
    panel = figure.subplots()
    shown = np.random.default_rng(0).permutation(len(area))[:_MOST_POINTS]
    label = ("designs" if len(shown) == len(area) else "a sample of the designs") + ("" if exact else " (predicted)")
    panel.scatter(area[shown], values[shown], s=2 if len(shown) > 1000 else 14, c="0.75", linewidths=0, label=label)
    front_area, front_values = np.transpose([(design.area, design.value / reference) for design in exploration.front])
    panel.plot(front_area, front_values, "o-", drawstyle="steps-post", markersize=4, label="Pareto front (simulated)")
    panel.scatter(np.array(best.area), best.value / reference, s=200, marker="*", c="tab:red", zorder=3, label="best")
    if baseline:
        panel.scatter(np.array(baseline.area), 1, marker="s", c="black", zorder=3, label="baseline at O1")
    if exploration.area_limit is not None and exploration.area_limit <= area.max():
        panel.axvline(exploration.area_limit, color="tab:red", linestyle="--", linewidth=1, label="area limit")
    low, high = min(values.min(), front_values.min()), max(np.percentile(values, _SHOWN_PERCENTILE), *front_values, 1)
    margin = 1.01 * (high / low) ** 0.04
    panel.set(yscale="log", ylim=(low / margin, high * margin), xlabel="Area (mm²)" if baseline else "Area")
    panel.set_ylabel(f"Tuned {METRIC_TITLES[exploration.metric]} / {'baseline' if baseline else 'best'}")
    panel.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low > 8 else (1, 1.5, 2, 3, 4, 5, 6, 7, 8, 9)))
    panel.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    panel.yaxis.set_minor_formatter(NullFormatter())
    figure.legend(loc="outside lower center", ncols=5, frameon=False)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=130, metadata={"Software": None})
    return base64.b64encode(image.getvalue()).decode()
