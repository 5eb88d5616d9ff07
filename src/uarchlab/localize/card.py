"""What a model remembers of its training, whatever its method."""

from typing import Any

from uarchlab.localize.alarm import Alarm
from uarchlab.localize.method import Method
from uarchlab.support.settings import Settings
from uarchlab.traces.absence import shown_counters
from uarchlab.traces.dataset import BUG_FREE, Dataset

FORMAT = 2
_USUALLY = 0.9


class ModelCard(Settings):
    # The format of the release that fitted it, which stays when a later one stores it again.
    trained_format: int = FORMAT
    method: str
    settings: dict[str, Any]
    seed: int
    # For each workload, the method's counters that nine in ten training designs showed. A run without them comes
    # from another source, while any other counter may just have stayed at zero.
    expected_counters: dict[str, list[str]]
    designs_per_unit: dict[str, int]
    architectures: list[str]
    variations: dict[str, list[str]]
    design_hashes: list[str]
    diagnostics: dict[str, float]
    # For `undeclared` designs, and for `declared` ones if the method reads parameters.
    alarms: dict[str, Alarm]

    @property
    def workloads(self) -> list[str]:
        return list(self.expected_counters)

    @property
    def units(self) -> list[str]:
        return [unit for unit in self.designs_per_unit if unit != BUG_FREE]

    @property
    def trained_classes(self) -> set[str]:
        """The units that had training designs, and the bug-free class if that had any."""
        return {name for name, designs in self.designs_per_unit.items() if designs}

    def after(self, earlier: "ModelCard") -> "ModelCard":
        """The card of a grown model, which has also seen all that the earlier one did."""
        variations = {
            bug_type: sorted({*earlier.variations.get(bug_type, []), *self.variations.get(bug_type, [])})
            for bug_type in sorted({*earlier.variations, *self.variations})
        }
        seen = {
            key: sorted({*getattr(self, key), *getattr(earlier, key)}) for key in ("architectures", "design_hashes")
        }
        expected = self.expected_counters | earlier.expected_counters
        kept = {"trained_format": earlier.trained_format, "variations": variations, "expected_counters": expected}
        return self.model_copy(update=kept | seen)


def describe_training(name: str, method: Method, training: Dataset, alarms: dict[str, Alarm]) -> ModelCard:
    designs = training.designs
    usual = shown_counters(training.counters, method.counters).groupby("workload").mean() >= _USUALLY
    bugs = designs[designs["unit"] != BUG_FREE].groupby("bug_type")["variation"]
    return ModelCard(
        method=name,
        settings=method.settings.model_dump(),
        seed=method.seed,
        expected_counters={workload: list(usual.columns[usual.loc[workload]]) for workload in training.workloads},
        designs_per_unit=dict(
            sorted((dict.fromkeys(method.units, 0) | designs["unit"].value_counts().to_dict()).items())
        ),
        architectures=sorted(designs["architecture"].dropna().unique()),
        variations={bug_type: sorted(variations.fillna("").unique()) for bug_type, variations in bugs},
        design_hashes=sorted(set(training.design_hashes().values())),
        diagnostics=method.diagnostics,
        alarms=alarms,
    )
