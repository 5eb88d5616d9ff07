"""What a source's counters mean, as data. Each YAML file here describes one source."""

import re
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints

from uarchlab.support.errors import InputError, listing
from uarchlab.support.settings import Settings
from uarchlab.traces.dataset import BUG_FREE, Dataset
from uarchsim.typed_yaml import read_yaml

_BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("descriptions").glob("*.yaml"))}
_WILDCARD = re.compile(r"\[.*\]|[*?]")

# In lower case, as the designs table is read.
Unit = Annotated[str, StringConstraints(to_lower=True)]


class Signal(Settings):
    """A count that is too high when `unit` is at fault, once the `given` counts and the parameters have explained
    what they can. A count is a sum of counter patterns, and a given one may end in `times P` or `over P`."""

    unit: Unit
    meaning: str
    count: str
    given: list[str] = Field([], description="counts that explain it")
    parameters: list[str] = Field([], description="that explain it; a size of its own first")
    scale: Literal["sum", "ratio", "bound"] = Field("sum", description="whether the causes add up, multiply or cap it")
    too: Literal["high", "low"] = "high"
    versus: Literal["any", "reference"] = Field("any", description="`reference` if healthy designs differ too much")
    also: dict[Unit, str | None] = Field({}, description="other units that can raise it, and what it then follows")


class Description(Settings):
    name: str = "own"
    exact: bool = Field(False, description="whether a second run gives the very same counts")
    identified_by: list[str] = Field([], description="counters, any of which shows that a run is from this source")
    mix: list[str] = Field(["loads", "stores", "branches"], description="counts that the program alone decides")
    pipeline: list[Unit] = Field([], description="the stages, in order")
    unobserved: list[Unit] = Field([], description="units that can be slow without any counter's telling")
    signals: list[Signal] = Field([], max_length=500)

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.parse(read_yaml(path, "signals: [...]", InputError), path)

    def check(self, counters: Sequence[str], units: Collection[str]) -> None:
        """Refuse a user's description with typos that would silently switch its signals off."""
        named = {*units, *(signal.unit for signal in self.signals)} - {BUG_FREE}
        for signal in self.signals:
            causes = [split_factor(cause)[0] for cause in signal.given]
            for term in " + ".join([signal.count, *causes, *filter(None, signal.also.values())]).split(" + "):
                if not matching(term, counters):
                    raise InputError(f"the description of {signal.unit}: no counter matches {term}")
            if signal.scale == "bound" and not causes:
                raise InputError(f"the description of {signal.unit}: a bound needs `given`")
        mentioned = [unit for signal in self.signals for unit in (signal.unit, *signal.also)]
        if strange := {*mentioned, *self.unobserved} - named:
            raise InputError(f"the description names {listing(sorted(strange))}, which has no signal or training bug")
        if self.signals and not {signal.unit for signal in self.signals} & {*units}:
            raise InputError(f"the description names none of the labelled units ({listing(sorted(units))})")

    def over(self, built_in: "Description") -> "Description":
        """A user's description, with what the built-in one knows of the source itself."""
        known = {"name": built_in.name, "exact": self.exact or built_in.exact, "mix": [*self.mix, *built_in.mix]}
        return self.model_copy(update=known)

    def usable(self, counters: Sequence[str]) -> list[Signal]:
        return [signal for signal in self.signals if matching(signal.count, counters)]


def split_factor(cause: str) -> tuple[str, str | None, int, int]:
    """`COUNT over P - N` as the count, the parameter, its power, and what is taken off it."""
    match = re.fullmatch(r"(.*) (times|over) (\S+)(?: - (\d+))?", cause)
    if not match:
        return cause, None, 0, 0
    return match[1], match[3].lower(), 1 if match[2] == "times" else -1, int(match[4] or 0)


def matching(count: str, counters: Sequence[str]) -> list[int]:
    """The positions of the counters that a count adds up. A pattern matches a whole name or its last dotted
    parts, in any letter case."""
    names, found = _in_lower_case(tuple(counters)), set()
    for pattern in (pattern.strip().lower() for pattern in count.split(" + ")):
        forms = [pattern] if pattern in ("instructions", "cycles") else [pattern, f"*.{pattern}"]
        # Few of gem5's thousands of names hold the pattern's longest plain part, which is quick to look for.
        plain = max(_WILDCARD.split(pattern), key=len)
        candidates = [position for position, name in enumerate(names) if plain in name]
        if plain == pattern:  # compiling a pattern takes longer than all the rest
            ending = f".{pattern}" if len(forms) > 1 else ()
            found |= {at for at in candidates if names[at] == pattern or names[at].endswith(ending)}
        else:
            found |= {at for at in candidates if any(fnmatchcase(names[at], form) for form in forms)}
    return sorted(found)


@lru_cache(maxsize=8)
def _in_lower_case(names: tuple[str, ...]) -> list[str]:
    return [name.lower() for name in names]


def built_in_description(counters: Sequence[str], units: Collection[str]) -> Description:
    """The one that can observe the most of `units` through `counters`; an empty one if none knows the counters."""

    def fit(description: Description) -> tuple[int, int]:
        usable = [signal for signal in description.usable(counters) if signal.count != "cycles"]
        return len({signal.unit for signal in usable} & {*units}), len(usable)

    return max([Description(name="none"), *map(_built_in, _BUILT_IN)], key=fit)


def description_of(dataset: Dataset) -> Description:
    """The built-in one of the tool that wrote the runs; an empty one if neither their format nor a counter tells."""
    if formats := sorted(set(dataset.measured["format"]).intersection(_BUILT_IN)):
        return _built_in(formats[0])
    for description in map(_built_in, _BUILT_IN):
        if any(matching(count, dataset.counter_names) for count in description.identified_by):
            return description
    return Description(name="none")


@cache
def _built_in(name: str) -> Description:
    return Description.read(_BUILT_IN[name])
