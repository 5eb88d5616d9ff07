"""Performance-prediction-error-based classification (section III-D of the paper)."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.signal import resample

from uarchlab.localize.method import Method, Scores, is_of_class
from uarchlab.localize.paper.ipc_model import IpcModel, IpcSettings, folds_of_families
from uarchlab.localize.paper.networks import Networks, NetworkSettings
from uarchlab.localize.paper.regression import Regressor
from uarchlab.localize.selection import Selection
from uarchlab.support.cluster import map_calls
from uarchlab.support.errors import InputError
from uarchlab.support.outputs import write_json
from uarchlab.support.settings import Settings
from uarchlab.traces.dataset import BUG_FREE, Dataset, trace_starts


class StageTwoSettings(NetworkSettings):
    epochs: int = Field(3, ge=1, description="over all the copies")
    smoothing: float = Field(0.2, ge=0, lt=1, description="keeps a sure, wrong answer from ruling the ensemble")


class P2bcSettings(Settings):
    ipc: IpcSettings = IpcSettings()
    networks: StageTwoSettings = StageTwoSettings()
    copies: int = Field(20, ge=1, description="of each training design; all but one get other architectures' errors")


class P2bc(Method):
    """Stage one predicts each workload's bug-free IPC. Stage two classifies its errors, a channel a workload."""

    settings_type = P2bcSettings
    settings: P2bcSettings
    ipc_models: dict[str, IpcModel]
    classifiers: list[tuple[list[str], Networks]]

    @property
    def counters(self) -> list[str]:
        return sorted({name for model in self.ipc_models.values() for name in model.counters})

    @property
    def diagnostics(self) -> dict[str, float]:
        return {"ipc_rrmse": round(float(np.mean([model.rrmse for model in self.ipc_models.values()])), 4)}

    def alarm_folds(self, training: Dataset) -> int:
        return 0

    def fit(self, training: Dataset, selection: Selection) -> None:
        bug_free = training.only(training.designs["design"][training.designs["unit"] == BUG_FREE])
        families = bug_free.families.groupby(bug_free.labels["architecture"]).first()
        if families.nunique() < 2:
            raise InputError(
                "p2bc needs bug-free training designs of two or more architectures, with the `architecture` "
                "column filled in; cbc needs none"
            )
        self.folds = folds_of_families(families.to_dict(), self.settings.ipc.folds)
        self.ipc_models = {}
        self.grow(training, selection)

    def grow(self, training: Dataset, selection: Selection) -> None:
        """A new workload is a new channel, so stage two starts again. A new unit only adds a classifier."""
        folds = training.labels["architecture"].map(self.folds).fillna(-1).astype(int)
        if workloads := [name for name in training.workloads if name not in self.ipc_models]:
            self._fit_stage_one(training, selection, workloads, folds)
            self.steps = round(len(training.counters) / len(trace_starts(training.counters)))
            self.classifiers = []
        known = {name for classes, _ in self.classifiers for name in classes}
        if classes := sorted(set(training.designs["unit"]) - known):
            errors = self.error_traces(training.counters, folds)
            self.classifiers.append((classes, self.fit_stage_two(errors, training, classes)))

    def fit_stage_two(self, errors: np.ndarray, training: Dataset, classes: list[str]) -> Networks:
        """Much of an error trace is the architecture's and not the bug's. To teach the networks that, they also get
        copies in which, workload by workload, the design's bug-free error is swapped for another architecture's."""
        from uarchlab.localize.paper.network_training import train_networks

        healthy = errors[training.designs["unit"] == BUG_FREE]
        bug_errors = errors - own_bug_free(errors, training)
        random, channels = np.random.default_rng(self.seed), np.arange(errors.shape[2])
        copies = [errors]
        for _ in range(self.settings.copies - 1):
            donors = random.integers(len(healthy), size=(len(errors), len(channels)))
            swapped = bug_errors + healthy[donors, :, channels].transpose(0, 2, 1)
            copies.append(np.where(np.isnan(swapped), errors, swapped))
        positive = np.tile(is_of_class(training, classes), (len(copies), 1))
        return train_networks(np.concatenate(copies), positive, classes, self.settings.networks, self.seed)

    def _fit_stage_one(self, training: Dataset, selection: Selection, workloads: list[str], folds: pd.Series) -> None:
        bug_free = training.only(folds.index[training.labels["unit"] == BUG_FREE])
        if set(self.folds.values()) - set(folds[bug_free.labels.index]):
            raise InputError("p2bc needs the bug-free designs that it was trained on to run each new workload too")

        def fitting(workload: str) -> Callable[[], IpcModel]:
            windows, counters = bug_free.windows_of(workload), selection.by_workload[workload]
            own_folds = folds[windows["design"]].to_numpy()
            return partial(IpcModel.fit, windows, own_folds, counters, self.settings.ipc, self.seed)

        self.ipc_models |= zip(workloads, map_calls(fitting, workloads, "Fitting IPC models"), strict=True)

    def error_traces(self, windows: pd.DataFrame, folds: pd.Series | None = None) -> np.ndarray:
        """As (designs, steps, workloads), resampled by the Fourier method; NaN where a design lacks a workload."""
        designs = pd.Index(windows["design"].unique())
        channels = list(self.ipc_models)
        errors = np.full((len(designs), self.steps, len(channels)), np.nan)
        for workload, traces in windows.groupby("workload"):
            own_folds = None if folds is None else folds[traces["design"]].to_numpy()
            error = self.ipc_models[workload].errors(traces, own_folds)
            starts = trace_starts(traces)
            lengths = np.diff(starts, append=len(traces))
            rows = designs.get_indexer(traces["design"].iloc[starts])
            for length in np.unique(lengths):
                alike = error[starts[lengths == length, None] + np.arange(length)]
                errors[rows[lengths == length], :, channels.index(workload)] = resample(alike, self.steps, axis=1)
        return errors

    def score(self, windows: pd.DataFrame) -> Scores:
        errors, designs = self.error_traces(windows), windows["design"].unique()
        tables = [pd.DataFrame(networks.predict(errors), designs, classes) for classes, networks in self.classifiers]
        return Scores(pd.concat(tables, axis=1).astype(float))

    def save(self, folder: Path) -> None:
        fitted = {
            "folds": self.folds,
            "steps": self.steps,
            "workloads": {name: [model.counters, model.rrmse] for name, model in self.ipc_models.items()},
            "classes": [classes for classes, _ in self.classifiers],
        }
        write_json(folder / "p2bc.json", fitted)
        for number, model in enumerate(self.ipc_models.values()):
            for fold, regressor in enumerate(model.regressors):
                regressor.save(folder / f"ipc-{number}-{fold}.ubj")
        for number, (_, networks) in enumerate(self.classifiers):
            networks.save(folder / f"classifiers-{number}.json")

    def load(self, folder: Path) -> None:
        fitted = json.loads((folder / "p2bc.json").read_bytes())
        self.folds, self.steps = fitted["folds"], fitted["steps"]
        folds = range(max(self.folds.values()) + 1)
        self.ipc_models = {
            workload: IpcModel(counters, [Regressor.load(folder / f"ipc-{number}-{fold}.ubj") for fold in folds], rrmse)
            for number, (workload, (counters, rrmse)) in enumerate(fitted["workloads"].items())
        }
        self.classifiers = [
            (classes, Networks.load(folder / f"classifiers-{number}.json"))
            for number, classes in enumerate(fitted["classes"])
        ]


def own_bug_free(errors: np.ndarray, dataset: Dataset) -> np.ndarray:
    """For each design, the error trace of its architecture's bug-free design; NaN if there is none."""
    designs = dataset.designs
    healthy = designs[designs["unit"] == BUG_FREE].dropna(subset="architecture")
    rows = designs["architecture"].map(dict(zip(healthy["architecture"], healthy.index, strict=True)))
    return np.where(rows.notna().to_numpy()[:, None, None], errors[rows.fillna(0).astype(int)], np.nan)
