"""What can go wrong in a core, and how each fault shows in a source's counters. Each file in `faults/` is one table."""

from functools import cache
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from uarchlab.localize.pair_rates import Sums
from uarchlab.localize.stalls.description import Unit
from uarchlab.support.errors import InputError, listing
from uarchlab.support.settings import Settings
from uarchsim.typed_yaml import read_yaml

UNITS = ["fetch", "branch", "decode", "rename", "rob", "registers", "issue", "execute", "lsq", "memory", "commit"]
# How directly the counters show a fault. The scorer learns how far each kind can be trusted.
Kind = Literal["event", "latency", "stall", "limit", "pressure", "pattern", "hidden"]


class Symptom(Settings):
    """A count that moves between the reference and the design."""

    meaning: str
    count: Sums
    per: Sums = Field([], description="the count that it is a mean over, if not the instructions")
    too: Literal["high", "low"] = "high"
    cost: float = Field(1, gt=0, description="the cycles that one event may cost")
    least: float = Field(0.1, gt=0, description="the relative change from which it is no mere side effect")
    follows: Sums = Field([], description="a count that the change is in proportion to, from workload to workload")
    measure: Literal["change", "level", "peak"] = Field(
        "change", description="`level`: the reference's own value, against `least`. `peak`: a histogram's last bucket"
    )


class Fault(Settings):
    """It `shows` all of its symptoms, the most telling first. Those in `unless` point to a cause further back."""

    unit: Unit
    part: str
    kind: Kind
    shows: list[str] = Field(min_length=1)
    unless: list[str] = Field([])


class FaultTable(Settings):
    symptoms: dict[str, Symptom] = Field({})
    faults: list[Fault] = Field([], max_length=500)

    @model_validator(mode="after")
    def _names_are_defined(self) -> Self:
        if unknown := {name for fault in self.faults for name in fault.shows + fault.unless} - self.symptoms.keys():
            raise ValueError(f"there is no symptom named {listing(sorted(unknown))}")
        return self

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.parse(read_yaml(path, "faults: [...]", InputError), path)


@cache
def built_in_faults(source: str) -> FaultTable:
    """Empty for a source that we do not know."""
    path = Path(__file__).with_name("faults") / f"{source}.yaml"
    return FaultTable.read(path) if path.exists() else FaultTable()
