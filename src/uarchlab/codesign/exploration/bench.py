"""The simulations of one exploration, each made once, and what they say of a design."""

import math
from collections.abc import Callable, Iterable, Mapping

from uarchlab.codesign.exploration.candidates import Candidates, Simulator
from uarchlab.codesign.exploration.programs import WeightedProgram
from uarchlab.codesign.exploration.results import Choice, ProgramSummary, Suggestion
from uarchlab.codesign.ledger import Measurement
from uarchlab.codesign.metrics import metric_value, shares_of
from uarchlab.codesign.tuning.flag_search import Tuning
from uarchsim.flags.space import LEVELS


class Bench:
    """`on_simulation` is told of each new one."""

    def __init__(
        self,
        programs: Mapping[str, WeightedProgram],
        tunings: Mapping[str, Tuning],
        candidates: Candidates,
        simulator: Simulator,
        metric: str,
        on_simulation: Callable[[], object],
    ) -> None:
        self.tunings, self.candidates, self.metric = tunings, candidates, metric
        self.shares = shares_of({name: program.weight for name, program in programs.items()})
        self.simulations = 0
        self._programs, self._simulator, self._on_simulation = programs, simulator, on_simulation
        self._runs: dict[int, dict[str, dict[str, Choice]]] = {}

    def measure(self, program: str, setting: str, design: int) -> Measurement:
        runs = self._runs.setdefault(design, {}).setdefault(program, {})
        if setting not in runs:
            binary = self.tunings[program].binaries[setting]
            run = self._simulator(program, binary, design)
            flags = " ".join([*binary.setting.flags, *self._programs[program].flags])
            value = metric_value(self.metric, run.cycles, run.energy)
            runs[setting] = Choice(program, setting, flags, run.cycles, run.energy, value)
            self.simulations += 1
            self._on_simulation()
        return Measurement(runs[setting].cycles, runs[setting].energy)

    def tune(self, design: int) -> None:
        for program, tuning in self.tunings.items():
            for setting in tuning.binaries:
                self.measure(program, setting, design)

    def simulated(self) -> list[int]:
        """The designs that every program has run on."""
        return [design for design, runs in self._runs.items() if len(runs) == len(self.tunings)]

    def suggestion(self, design: int, settings: Iterable[str] | None = None) -> Suggestion:
        """With each program's best setting among those that have run on the design, or among `settings`."""
        choices = [
            min((runs[name] for name in settings or runs), key=lambda choice: choice.value)
            for runs in (self._runs[design][program] for program in self.tunings)
        ]
        candidates = self.candidates
        return Suggestion(
            candidates.name(design),
            candidates.values(design),
            None if candidates.area is None else float(candidates.area[design]),
            candidates.is_estimated(design),
            math.prod(choice.value ** self.shares[choice.program] for choice in choices),
            choices,
        )

    def summary(self, program: str, tuned_design: int) -> ProgramSummary:
        tuning, runs = self.tunings[program], self._runs[tuned_design][program]
        binaries = {verdict.setting.name: verdict.binary for verdict in tuning.verdicts}
        return ProgramSummary(
            self._programs[program].weight,
            {level: runs[binary].value for level in LEVELS if (binary := binaries[level])},
            tuning.counts(),
            {verdict.setting.name: verdict.cause for verdict in tuning.verdicts if not verdict.binary},
        )
