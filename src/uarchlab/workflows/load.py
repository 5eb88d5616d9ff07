"""Load a model from a folder or from the registry, and ask it about runs on disk."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from uarchlab.localize.answers.answer import Answer, answer_prepared, check_references, prepare
from uarchlab.localize.declarations import with_architecture, with_reference
from uarchlab.localize.model import Localizer
from uarchlab.localize.slowdown import Tolerance
from uarchlab.support.errors import InputError, listing
from uarchlab.traces.architecture_file import read_architecture
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.runs import read_run
from uarchlab.tracking.local_store import LocalStore
from uarchlab.tracking.model_folder import read_model
from uarchlab.workflows.logging import log_answer

Loaded = TypeVar("Loaded")
Run = str | Path | Dataset


@dataclass(frozen=True)
class Model(Localizer):
    address: str | None = field(default=None, compare=False)

    def locate(
        self,
        run: Run,
        reference: Run | None = None,
        architecture: str | Path | Mapping[str, float | str] | None = None,
        html: str | Path | None = None,
        *,
        tolerance: float | None = None,
        noise: float | None = None,
        log: bool = False,
    ) -> list[Answer]:
        """An answer for each design in `run`: one design's folder of raw runs, or a dataset.

        `reference` is one known-good design to compare with, and `architecture` holds the intended parameters, or
        names their file. `html` is a file to write the answers to, as a page. Against a reference, `tolerance` is
        the loss that is no regression yet, and `noise` that of one run where the runs give no evidence, in percent.
        `log` records the answers as an MLflow run.
        """
        started = time.perf_counter()
        tolerated = Tolerance.parse({"tolerance": tolerance, "noise": noise}, "locate")
        parameters = None if architecture is None else self._parameters(architecture)
        dataset = _read(run)
        asked = set(dataset.counters["design"].unique())
        if parameters is not None:
            dataset = with_architecture(dataset, parameters)
        if reference is not None:
            dataset = with_reference(dataset, _read(reference))
        prepared, coverage = prepare(self, dataset)
        checks = check_references(self, dataset, tolerated)
        if not checks and (tolerance is not None or noise is not None):
            raise InputError("a tolerance or a noise applies to the comparison with a reference, and none is given")
        coverage = {design: coverage[design] for design in coverage if design in asked}
        answers = answer_prepared(self, prepared, coverage, checks)
        asked_with = {"run": run, "reference": reference, "architecture": architecture}
        question: dict[str, object] = {
            key: "a dataset" if isinstance(value, Dataset) else value for key, value in asked_with.items()
        }
        question |= {"model": self.address, "method": self.card.method, "tolerance": tolerance, "noise": noise}
        if html is not None:
            from uarchlab.reports.answer_page import write_answers

            write_answers(answers, prepared, checks, self.method.pipeline, question, Path(html))
        if log:
            log_answer("locate", answers, question, time.perf_counter() - started, Path(html) if html else None)
        return answers

    def _parameters(self, architecture: str | Path | Mapping[str, float | str]) -> Mapping[str, float | str]:
        given = architecture if isinstance(architecture, Mapping) else read_architecture(Path(architecture))
        if (needed := self.method.parameters) and not {name.lower() for name in given} & {*needed}:
            raise InputError(f"{architecture}: declares none of the model's parameters ({listing(needed, most=30)})")
        return given


def _read(run: Run) -> Dataset:
    return run if isinstance(run, Dataset) else read_run(Path(run))


def load_model(model: str | Path) -> Model:
    """`model` is a folder in MLflow's model format, or an address such as `models:/NAME/Production`."""
    localizer = read_address(model, read_model)
    return Model(localizer.card, localizer.method, str(model))


def read_address(model: str | Path, read: Callable[[Path], Loaded]) -> Loaded:
    """What `read` makes of the model's folder, wherever it is."""
    if not (address := str(model)).startswith("models:/"):
        return read(Path(model))
    if (store := LocalStore.find()) and (folder := store.model_folder(address)):
        return read(folder)
    from uarchlab.tracking.registry import fetch_model

    return fetch_model(address, read)
