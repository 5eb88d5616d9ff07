"""The time that a loaded model takes to answer for one new design."""

from dataclasses import replace

from uarchlab.localize.answers.answer import answer_designs
from uarchlab.localize.cost import stopwatch
from uarchlab.localize.model import Localizer
from uarchlab.traces.dataset import Dataset


def answer_cost(localizer: Localizer, dataset: Dataset) -> dict[str, float]:
    design = dataset.only(dataset.designs["design"][:1])
    design = replace(design, designs=design.designs.assign(reference=None))
    with stopwatch("answer") as cost:
        answer_designs(localizer, design)
    return cost
