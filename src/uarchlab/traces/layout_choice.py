"""Which runs are which designs and workloads, where the user gave no layout.

The usual layout, `<design>/<workload>`, stands unless there is evidence against it. The evidence is the designs table,
that designs share their workloads, and that a workload is the same program on every design.
"""

import logging
import re
import shlex
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from uarchlab.support.errors import InputError, listing
from uarchlab.traces.layout import Layout
from uarchlab.traces.layout_patterns import possible_patterns
from uarchlab.traces.names import RunName, name_runs, with_numbers_as_repeats
from uarchlab.traces.programs import instruction_mix, log_lengths, spread
from uarchlab.traces.reading import Reading
from uarchlab.traces.run_files import RunFile, bare_paths

# Runs of one program agree within this, in their instruction count and in each kind's share of it.
_SAME_PROGRAM = 0.005
# Spreads that differ by this factor are not the same spread seen twice.
_CLEARLY = 4
# A few runs of a sweep usually fail.
_NEARLY_FULL = 0.75
_DESIGN_WORDS = re.compile(r"(^|[-_.])(base|baseline|before|after|good|bug|buggy|lru|nopref)($|[-_.])", re.IGNORECASE)
_WORKLOAD_WORDS = re.compile(r"champsimtrace|^[4-6]\d\d\.[a-z]")


@dataclass(frozen=True)
class Grouping:
    """The runs as one layout names them.

    The spreads are those of the mix and of the instruction count: over a workload's runs, and over a design's.
    """

    pattern: str
    names: list[RunName]
    designs: list[str]
    workloads: list[str]
    is_listed: bool
    within_workloads: np.ndarray
    within_designs: np.ndarray

    @property
    def fill(self) -> float:
        return len({name[:2] for name in self.names}) / (len(self.designs) * len(self.workloads))

    @property
    def is_grid(self) -> bool:
        return min(len(self.designs), len(self.workloads)) > 1 and self.fill >= _NEARLY_FULL

    @property
    def support(self) -> int:
        """1 if the programs that ran go with the workloads, -1 if with the designs, and 0 if they do not say.

        The mix speaks first, since runs that are stopped by time differ in length from design to design.
        """
        for workloads, designs in zip(self.within_workloads, self.within_designs, strict=True):
            if max(workloads, designs) > _CLEARLY * np.maximum(np.minimum(workloads, designs), _SAME_PROGRAM / 2):
                return 1 if designs > workloads else -1
        return 0

    @property
    def has_same_programs(self) -> bool:
        return len(self.designs) > 1 and not (self.within_workloads > _SAME_PROGRAM).any()

    @property
    def joins_names(self) -> bool:
        return any(self.pattern.count(token) > 1 for token in Layout(self.pattern).joined)

    def __str__(self) -> str:
        sides = [("design", self.designs), ("workload", self.workloads)]
        sizes = "; ".join(
            f"{len(names)} {kind}{'s' * (len(names) > 1)}: {listing(names, most=3)}" for kind, names in sides
        )
        return f"--layout {shlex.quote(self.pattern)} ({sizes})"


class _Evidence:
    def __init__(self, runs: list[Reading], listed: Collection[str]) -> None:
        self.listed = listed
        self.lengths = log_lengths(runs)
        self.mix = instruction_mix(runs)

    def weigh(self, pattern: str, names: list[RunName], rows: list[int]) -> Grouping:
        designs, workloads = [name.design for name in names], [name.workload for name in names]
        within = [
            np.array([spread(values.iloc[rows], groups) for values in (self.mix, self.lengths)])
            for groups in (workloads, designs)
        ]
        is_listed = 2 * sum(design.lower() in self.listed for design in set(designs)) >= len(set(designs))
        return Grouping(pattern, names, sorted(set(designs)), sorted(set(workloads)), is_listed, *within)


def choose_names(folder: Path, files: list[RunFile], runs: list[Reading], listed: Collection[str]) -> list[RunName]:
    """`listed` has the designs of the designs table, in lower case."""
    evidence, paths = _Evidence(runs, listed), bare_paths(files)
    if files[0].format and files[0].format.name == "perf":
        paths = with_numbers_as_repeats(paths, runs)
    usual, doubt = None, "holds the runs of one design, or designs with no workload folders"
    if all(len(path) > 1 for path in paths):
        doubt = "has more levels of folders than <design>/<workload>"
        if names := name_runs([path[0] for path in paths], [path[1:] for path in paths], runs):
            usual = evidence.weigh("{design}/{workload}", names, list(range(len(runs))))
            doubt = _doubt(usual)
            if not doubt and (usual.is_listed or (len(usual.designs) > 1 and not listed)):
                return usual.names

    others = sorted(_groupings(folder, files, evidence), key=_merit, reverse=True)
    if usual and not any(other.is_listed for other in others if other.fill > usual.fill or not usual.is_listed):
        if not doubt and len(usual.designs) == 1 and _are_designs_in_disguise(usual, others, evidence):
            doubt = "has one design, whose workloads may be runs of several"
        if usual.is_listed or not doubt:
            return usual.names
    doubt = doubt or "its folders are not the designs of the designs table"
    if others and _is_certain(others[0], files, evidence):
        logging.getLogger(__name__).warning("%s: %s. Read with %s", folder, doubt, others[0])
        return others[0].names
    offered = others[:2] + [other for other in others[2:] if usual is None or other.designs == usual.designs][:1]
    suggestions = [str(other) for other in offered] or ["--layout '{workload}/{design}/stats.txt', for example"]
    raise InputError("\n  ".join([f"{folder}: {doubt}. Say what the names mean, with one of", *suggestions]))


def _doubt(usual: Grouping) -> str:
    traces = pd.DataFrame(usual.names).drop_duplicates(["design", "workload"])
    shares = traces.duplicated("workload", keep=False).groupby(traces["design"]).any()
    if len(shares) > 1 and not shares.all():
        return f"{shares.index[~shares][0]} has no workload in common with any other design"
    if usual.is_listed or usual.support > 0:
        return ""
    if usual.support < 0:
        return "the runs in each of its folders look like one program, so the folders seem to be workloads"
    reversed_words = any(map(_DESIGN_WORDS.search, usual.workloads)) or any(map(_WORKLOAD_WORDS.search, usual.designs))
    usual_words = any(map(_DESIGN_WORDS.search, usual.designs)) or any(map(_WORKLOAD_WORDS.search, usual.workloads))
    return "its folders are named as workloads are" if reversed_words and not usual_words else ""


def _are_designs_in_disguise(usual: Grouping, others: list[Grouping], evidence: _Evidence) -> bool:
    is_one_program = not evidence.mix.empty and (usual.within_designs <= _SAME_PROGRAM).all()
    return bool(is_one_program) or any(other.is_grid for other in others)


def _groupings(folder: Path, files: list[RunFile], evidence: _Evidence) -> Iterator[Grouping]:
    """One for each way to name the runs in which no two have the same names."""
    row_of, seen = {file.relative: row for row, file in enumerate(files)}, set()
    for pattern in possible_patterns(files):
        layout = Layout(pattern)
        matching = layout.matching(files)
        names = layout.names(matching, folder.resolve().name, evidence.listed)
        if 2 * len(matching) > len(files) and len(set(names)) == len(names) and tuple(names) not in seen:
            seen.add(tuple(names))
            yield evidence.weigh(pattern, names, [row_of[file.relative] for file in matching])


def _merit(grouping: Grouping) -> tuple[object, ...]:
    is_borne_out = grouping.has_same_programs and grouping.fill >= _NEARLY_FULL
    return (
        len(grouping.names),
        grouping.is_listed,
        is_borne_out and grouping.support > 0,
        grouping.is_grid and grouping.support > 0,
        grouping.is_grid and grouping.support >= 0,
        is_borne_out and (len(grouping.workloads) == 1 or grouping.is_grid),
        grouping.fill,
        -len(grouping.workloads) if grouping.support > 0 else 0,
        not grouping.joins_names,
        any(map(_DESIGN_WORDS.search, grouping.designs)) and len(grouping.workloads) > 1,
        # Most sweeps have more workloads than designs.
        len(grouping.workloads),
    )


def _is_certain(best: Grouping, files: list[RunFile], evidence: _Evidence) -> bool:
    if len(best.names) < len(files) or best.fill < _NEARLY_FULL:
        return False
    if best.is_listed:
        return True
    if re.search(r"(^|/)\{repeat\}", best.pattern) and best.names[0].repeat.isdigit():  # or else numbered designs
        return False
    if len(best.workloads) == 1:
        # Different programs stopped at one instruction count agree too. But folders at the top are designs as usual.
        in_folders = all(len(path) == 1 for path in bare_paths(files)) and all(file.is_stats for file in files)
        return best.has_same_programs and (in_folders or not evidence.mix.empty) and not evidence.listed
    return best.has_same_programs and best.support > 0 and not best.joins_names
