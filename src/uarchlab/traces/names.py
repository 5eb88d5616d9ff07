"""The workload and the repeat that a run's path names, within one design's folder."""

import logging
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from uarchlab.support.errors import listing
from uarchlab.traces.programs import instruction_mix, log_lengths, spread
from uarchlab.traces.reading import Reading
from uarchlab.traces.repeats import totals

ONLY_WORKLOAD = "workload"
JOINER = "_"
REPEAT_WORDS = r"(?:run|rep|repeat|repetition|seed|trial|iter|iteration)[-_.= ]?"
_REPEAT = re.compile(rf"(?:(.+?)[-_. ])?({REPEAT_WORDS}\d+)|()(r\d+)", re.IGNORECASE)
_NUMBERED = re.compile(r"(.*?)([-_. ]?)(\d+)")
_SAMPLE = re.compile(
    r"(simpoint|sp|cpt|ckpt|checkpoint|phase|region|slice|input)?[-_.]?\d[\d_.]*|(simpoint|cpt)[-_.].*"
)
_GENERIC = re.compile(
    r"(perf|champsim|sim|gem5)?[-_.]?(stats?|out|output|stdout|results?|log|counters|run)?|slurm-[\d_]+", re.IGNORECASE
)
# ChampSim's scripts name a result after the trace and then the binary.
_BINARY = re.compile(r"(?<=trace\.[xg]z)-.*")
# Largest over smallest. Interrupts and start-up move a program's instruction count by a few percent at most, and a
# noisy machine its CPI by tens; a run that calls itself a repeat gets more room than one that only has a number.
_MOST_INSTRUCTIONS = {"named": 1.25, "numbered": 1.03}
_MOST_CPI = {"named": 3.0, "numbered": 1.15}
# In shares of the instructions: phases and inputs of a program differ by more than a point in some kind.
_MOST_MIX = {"named": 0.05, "numbered": 0.01}


class RunName(NamedTuple):
    design: str
    workload: str
    repeat: str = ""


def split_repeat(parts: Sequence[str]) -> tuple[tuple[str, ...], str]:
    """The parts that name the workload, and the repeat."""
    parts = list(parts)
    if len(parts) > 1 and (parts[-1] == parts[-2] or _GENERIC.fullmatch(parts[-1])):
        parts.pop()
    kept: list[str] = []
    repeats = []
    for part in parts:
        if found := _REPEAT.fullmatch(part):
            repeats.append(found[2] or found[4])
            part = found[1] or ""
            if kept and (part == kept[-1] or _GENERIC.fullmatch(part)):
                continue
        kept += [_BINARY.sub("", part)] if part else []
    if not repeats and len(kept) > 1 and kept[-1].isdigit():
        repeats.append(kept.pop())
    return tuple(kept), JOINER.join(repeats)


def with_numbers_as_repeats(paths: list[tuple[str, ...]], runs: list[Reading]) -> list[tuple[str, ...]]:
    """A shell loop round perf writes `mcf_1`, `mcf_2` or `perf1`, `perf2`. These become `mcf.run1` or `run1`, if all
    the paths are such and each count is of one program. Only for hardware: a simulator's are usually SimPoints."""
    groups, spelt = defaultdict(list), []
    for path, run in zip(paths, runs, strict=True):
        found = _NUMBERED.fullmatch(path[-1]) if path and not split_repeat(path)[1] else None
        if not found or not ((is_generic := _GENERIC.fullmatch(found[1])) or found[2]):
            return paths
        groups[path[:-1], found[1]].append((found[3], run))
        spelt.append((*path[:-1], f"run{found[3]}" if is_generic else f"{found[1]}.run{found[3]}"))
    close = 0
    for group in groups.values():
        numbers, own = zip(*group, strict=True)
        if len(group) == 1 or not is_count(numbers) or not are_alike(own):
            return paths
        close += are_alike(own, "numbered")
    return spelt if 2 * close > len(groups) else paths  # a few may have been disturbed


def name_runs(designs: list[str], paths: list[tuple[str, ...]], runs: list[Reading]) -> list[RunName] | None:
    """`paths` start below each run's design. None if they hold one more level, such as designs within a design.

    Runs that are named like repeats and do not look like them stay workloads of their own, in every design.
    """
    split = [split_repeat(path) for path in paths]
    if _end_in_a_common_name([workload for workload, _ in split], designs, runs):
        split = [(workload[:-1], repeat) for workload, repeat in split]
    groups = defaultdict(list)
    for design, (workload, repeat), run in zip(designs, split, runs, strict=True):
        groups[design, workload].append((repeat, run))
    doubtful = {workload for (_, workload), group in groups.items() if not _are_repeats(workload, group)}
    # Numbers mean the same throughout a folder, and one program's SimPoints can be alike by chance.
    numbered = {workload for workload, repeat in split if repeat.isdigit()}
    if 2 * len(doubtful & numbered) >= len(numbered) or not is_count(
        {repeat for _, repeat in split if repeat.isdigit()}
    ):
        doubtful |= numbered

    workloads = {workload: _workload_name(workload) for workload, _ in split}
    if len(set(workloads.values())) < len(workloads):
        return None
    names = []
    for design, path, (workload, repeat) in zip(designs, paths, split, strict=True):
        if workload in doubtful and repeat:
            own = path[0] if len(path) == 1 else JOINER.join(filter(None, [workloads[workload], repeat]))
            names.append(RunName(design, own))
        else:
            names.append(RunName(design, workloads[workload] or ONLY_WORKLOAD, repeat))
    if doubtful:
        logging.getLogger(__name__).warning(
            "the numbered runs of %s do not look like repeats, and are read as workloads of their own, as "
            "SimPoints or inputs are. If they are repeats or designs, say so with `uarchlab import --layout`",
            listing(sorted(workloads[workload] or "the folder" for workload in doubtful)),
        )
    return names


def is_count(names: Collection[str]) -> bool:
    """Whether `names` count up from 0 or 1, as repeats do, and sizes or SimPoints seldom do."""
    numbers = sorted(int(name) for name in names if name.isdecimal())
    return numbers in (list(range(len(names))), list(range(1, len(names) + 1)))


def _end_in_a_common_name(workloads: list[tuple[str, ...]], designs: list[str], runs: list[Reading]) -> bool:
    """As `fft/measured.csv` and `sort/measured.csv` do. Runs of one program would be that workload on two designs."""
    if min(map(len, workloads)) < 2 or len({workload[-1] for workload in workloads}) > 1:
        return False
    lengths = spread(log_lengths(runs), designs) > np.log(_MOST_INSTRUCTIONS["numbered"])
    return bool(lengths or spread(instruction_mix(runs), designs) > _MOST_MIX["numbered"])


def _workload_name(parts: tuple[str, ...]) -> str:
    """Folders above a workload are suites, and SimPoints or inputs below it are part of its name."""
    return JOINER.join(parts[-2:] if parts and _SAMPLE.fullmatch(parts[-1].lower()) else parts[-1:])


def _are_repeats(workload: tuple[str, ...], group: list[tuple[str, Reading]]) -> bool:
    if len({repeat for repeat, _ in group}) == 1:
        return True
    is_named = workload and not any(repeat.isdigit() for repeat, _ in group)
    return are_alike([run for _, run in group], "named" if is_named else "numbered")


def are_alike(runs: Sequence[Reading], kind: str = "named") -> bool:
    """Whether `runs` may be repeats of the same work."""
    instructions, cycles = np.array([totals(run) for run in runs]).T
    cpi = cycles / np.maximum(instructions, 1)
    return bool(
        instructions.max() <= _MOST_INSTRUCTIONS[kind] * instructions.min()
        and cpi.max() <= _MOST_CPI[kind] * cpi.min()
        and not spread(instruction_mix(runs), [0] * len(runs)) > _MOST_MIX[kind]
    )
