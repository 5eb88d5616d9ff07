"""The layouts that a folder of runs could have, judged by its paths alone."""

import re
from collections import Counter
from itertools import product, takewhile

from uarchlab.traces.names import REPEAT_WORDS, is_count
from uarchlab.traces.run_files import RunFile, bare_paths

_SEPARATORS = "_-.+"
# Patterns multiply with each level of folders whose names vary.
_MOST_LEVELS = 4


def possible_patterns(files: list[RunFile]) -> list[str]:
    """For the files that lie at the most usual depth. At most one name in a pattern is split in two."""
    paths = bare_paths(files)
    depth = Counter(map(len, paths)).most_common(1)[0][0]
    usual = [(file, path) for file, path in zip(files, paths, strict=True) if len(path) == depth]
    endings = {"/".join([*file.relative.parts[:-1], file.name]).removeprefix("/".join(path)) for file, path in usual}
    ending = endings.pop() if len(endings) == 1 else ""
    levels = [_choices(sorted({path[level] for _, path in usual})) for level in range(depth)]
    if sum(len(whole) > 1 for whole, _ in levels) > _MOST_LEVELS:
        return []
    patterns = list(product(*(whole for whole, _ in levels)))
    for index in range(depth):
        patterns += product(*(split if level == index else whole for level, (whole, split) in enumerate(levels)))
    return ["/".join(parts) + ending for parts in patterns if re.search(r"\{(design|workload)\}", "".join(parts))]


def _choices(names: list[str]) -> tuple[list[str], list[str]]:
    """What the names at one level may stand for: as a whole, and split at a separator."""
    if len(names) == 1:
        return ["*" if re.search("[{}]", names[0]) else names[0]], []
    if all(re.fullmatch(rf"{REPEAT_WORDS}\d+", name) for name in names):
        return ["{repeat}", "{design}"], []
    if is_count(names):
        return ["{design}", "{workload}", "{repeat}"], []
    repeat = ""
    found = [re.fullmatch(rf"(.+)([-_.]{REPEAT_WORDS})\d+", name) for name in names]
    if all(found) and len(marks := {match[2] for match in found if match}) == 1:
        names, repeat = [match[1] for match in found if match], marks.pop() + "{repeat}"
    words = [re.split(f"([{re.escape(_SEPARATORS)}])", name) for name in names]
    prefix = "".join(_shared_start(words))
    suffix = "".join(_shared_start([name[::-1] for name in words])[::-1])
    splits = []
    for separator in _SEPARATORS:
        if all(separator in name.removeprefix(prefix).removesuffix(suffix) for name in names):
            pairs = [("{workload}", "{design}"), ("{design}", "{workload}"), ("{workload}", "*"), ("*", "{workload}")]
            splits += [prefix + separator.join(pair) + suffix + repeat for pair in pairs]
    return ["{design}" + repeat, "{workload}" + repeat, "*"], splits


def _shared_start(names: list[list[str]]) -> list[str]:
    """Such as `stats_`. Each name is words with separators between them, and the result ends in a separator."""
    shared = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, zip(*names, strict=False))]
    return shared[: len(shared) // 2 * 2]
