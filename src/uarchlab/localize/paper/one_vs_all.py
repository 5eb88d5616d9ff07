"""What both kinds of CBC share: a classifier for each workload and class, and their sum (sections III-C, III-E)."""

import json
from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

import numpy as np
import pandas as pd

from uarchlab.localize.method import Method, Scores, is_of_class
from uarchlab.localize.selection import Selection
from uarchlab.support.cluster import map_calls
from uarchlab.support.outputs import write_json
from uarchlab.traces.dataset import TRACE, Dataset

Classifiers = TypeVar("Classifiers")


@dataclass(frozen=True)
class Block:
    """Classifiers of one workload that were fitted together. Growing a model adds blocks and changes none."""

    workload: str
    classes: list[str]
    counters: list[str]


class PerWorkload(Method, Generic[Classifiers]):
    sums_workloads = True
    suffix: ClassVar[str]
    blocks: list[tuple[Block, Classifiers]]

    @abstractmethod
    def fit_block(self, block: Block, windows: pd.DataFrame, positive: pd.DataFrame) -> Classifiers:
        """`positive` says of each design (rows) whether it is of each of the block's classes."""

    @abstractmethod
    def score_block(self, block: Block, classifiers: Classifiers, windows: pd.DataFrame) -> np.ndarray:
        """A row for each design in `windows`, in order, and a column for each of the block's classes."""

    @abstractmethod
    def save_block(self, classifiers: Classifiers, path: Path) -> None: ...

    @abstractmethod
    def load_block(self, path: Path) -> Classifiers: ...

    @property
    def counters(self) -> list[str]:
        return sorted({name for block, _ in self.blocks for name in block.counters})

    def fit(self, training: Dataset, selection: Selection) -> None:
        self.blocks = []
        self.grow(training, selection)

    def grow(self, training: Dataset, selection: Selection) -> None:
        unfitted = type(self)(self.settings, self.seed)  # so that no block travels with the call

        def fitting(block: Block) -> Callable[[], Classifiers]:
            positive = is_of_class(training, block.classes)
            return partial(unfitted.fit_block, block, training.windows_of(block.workload), positive)

        missing = list(self._missing_blocks(training, selection))
        self.blocks += zip(missing, map_calls(fitting, missing, "Fitting"), strict=True)

    def _missing_blocks(self, training: Dataset, selection: Selection) -> Iterator[Block]:
        counters = sorted({*self.counters, *selection.union})
        for workload in training.workloads:
            known = {name for block, _ in self.blocks if block.workload == workload for name in block.classes}
            if classes := sorted(set(training.designs["unit"]) - known):
                yield Block(workload, classes, counters)

    def score(self, windows: pd.DataFrame) -> Scores:
        """The mean over the workloads that a design has, which ranks as the paper's sum does."""
        traces = dict(iter(windows.groupby("workload")))
        parts: dict[str, list[pd.DataFrame]] = {workload: [] for workload in traces}
        for block, classifiers in self.blocks:
            if block.workload in traces:
                confidence = self.score_block(block, classifiers, traces[block.workload])
                designs = traces[block.workload]["design"].unique()
                parts[block.workload].append(pd.DataFrame(confidence, designs, block.classes, dtype=float))
        by_workload = pd.concat({workload: pd.concat(tables, axis=1) for workload, tables in parts.items()})
        by_workload = by_workload.swaplevel().rename_axis(TRACE).sort_index()
        return Scores(by_workload.groupby("design").mean(), by_workload)

    def save(self, folder: Path) -> None:
        write_json(folder / "blocks.json", [asdict(block) for block, _ in self.blocks])
        for number, (_, classifiers) in enumerate(self.blocks):
            self.save_block(classifiers, folder / f"block-{number}{self.suffix}")

    def load(self, folder: Path) -> None:
        self.blocks = [
            (Block(**block), self.load_block(folder / f"block-{number}{self.suffix}"))
            for number, block in enumerate(json.loads((folder / "blocks.json").read_bytes()))
        ]
