"""Load a model from a folder or from the registry, and ask it about runs on disk."""

import logging
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from uarchlab.localize.answers.answer import Answer, answer_designs, check_references, prepare
from uarchlab.localize.answers.coverage import UnknownCountersError, UnknownWorkloadsError
from uarchlab.localize.answers.fallback import Fallback
from uarchlab.localize.comparison.matching import common_names, renamed, require_one_tool
from uarchlab.localize.declarations import with_architecture, with_reference
from uarchlab.localize.model import Localizer
from uarchlab.localize.slowdown import RegressionCheck, Tolerance
from uarchlab.support.errors import InputError, listing
from uarchlab.traces.architecture_file import read_architecture
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.runs import read_run
from uarchlab.tracking.local_store import LocalStore
from uarchlab.tracking.model_folder import read_model
from uarchlab.workflows.general import load_general_model
from uarchlab.workflows.logging import log_answer

Loaded = TypeVar("Loaded")
RunInput = str | Path | Dataset


@dataclass(frozen=True)
class Model(Localizer):
    address: str | None = field(default=None, compare=False)

    def locate(
        self,
        run: RunInput,
        reference: RunInput | None = None,
        architecture: str | Path | Mapping[str, float | str] | None = None,
        html: str | Path | None = None,
        *,
        tolerance: float | None = None,
        noise: float | None = None,
        dumps: str | None = None,
        log: bool = False,
    ) -> list[Answer]:
        """An answer for each design in `run`: one design's folder of raw runs, or a dataset.

        `reference` is one known-good design to compare with, and `architecture` holds the intended parameters, or
        names their file. `html` is a file to write the answers to, as a page. Against a reference, `tolerance` is
        the loss that is no regression yet, and `noise` that of one run where the runs give no evidence, in percent.
        `dumps` picks some of gem5's, as in `2-`. `log` records the answers as an MLflow run.
        """
        started = time.perf_counter()
        tolerated = Tolerance.parse({"tolerance": tolerance, "noise": noise}, "locate")
        parameters = None if architecture is None else self._parameters(architecture)
        dataset = self._read(run, dumps, self.card.workloads)
        asked = set(dataset.counters["design"].unique())
        if parameters is not None:
            dataset = with_architecture(dataset, parameters)
        if reference is not None:
            known_good = self._read(reference, dumps, dataset.workloads)
            require_one_tool(known_good, dataset, ("the reference", "the run"))
            old_names, new_names = common_names(known_good, dataset)
            dataset = with_reference(renamed(dataset, new_names), renamed(known_good, old_names))
        prepared, answers, checks = self._answer(dataset, asked, tolerated)
        if not checks and (tolerance is not None or noise is not None):
            raise InputError("a tolerance or a noise applies to the comparison with a reference, and none is given")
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

    def _answer(
        self, dataset: Dataset, asked: set[str], tolerance: Tolerance
    ) -> tuple[Dataset, list[Answer], dict[str, RegressionCheck]]:
        """Also gives the traces that the answers rest on, and the checks against references."""
        try:
            prepared, coverage = prepare(self, dataset)
        except (UnknownWorkloadsError, UnknownCountersError) as error:
            checks = check_references(self, dataset, tolerance)
            if not checks or asked - {*checks, *dataset.labels["reference"].dropna()}:
                raise
            if isinstance(error, UnknownCountersError):
                logging.getLogger(__name__).warning("%s. So the general model ranks the units", error)
            fallback = Fallback(load_general_model(), dataset)
            return dataset, [fallback.alone(name, check, self.card.workloads) for name, check in checks.items()], checks
        checks = check_references(self, dataset, tolerance)
        answers = answer_designs(self, prepared, {name: coverage[name] for name in coverage if name in asked}, checks)
        if any(answer.unknown_workloads and answer.design in checks for answer in answers):
            fallback = Fallback(load_general_model(), dataset)
            answers = [fallback.completed(one, checks[one.design]) if one.design in checks else one for one in answers]
        return prepared, answers, checks

    def _parameters(self, architecture: str | Path | Mapping[str, float | str]) -> Mapping[str, float | str]:
        given = architecture if isinstance(architecture, Mapping) else read_architecture(Path(architecture))
        if (needed := self.method.parameters) and not {name.lower() for name in given} & {*needed}:
            raise InputError(f"{architecture}: declares none of the model's parameters ({listing(needed, most=30)})")
        return given

    @staticmethod
    def _read(run: RunInput, dumps: str | None, workloads: list[str]) -> Dataset:
        """A single run has no name of its own. If there is only one of `workloads`, it is that."""
        dataset = run if isinstance(run, Dataset) else read_run(Path(run), dumps)
        return (
            renamed(dataset, {dataset.workloads[0]: workloads[0]})
            if dataset.single_run and len(workloads) == 1
            else dataset
        )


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
