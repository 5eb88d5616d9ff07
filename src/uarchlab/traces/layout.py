"""A layout: the pattern, such as `{workload}/{design}/stats.txt`, that gives each run its names from its path."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

from uarchlab.support.errors import InputError
from uarchlab.traces.names import JOINER, ONLY_WORKLOAD, RunName
from uarchlab.traces.run_files import RunFile, bare_paths

_PLACEHOLDERS = ("{design}", "{workload}", "{repeat}")
# Each one in a name multiplies the ways to split that name.
_MOST_GAPS_IN_A_NAME = 4

Pieces = tuple[tuple[str, str], ...]


class Layout:
    """A placeholder or `*` stands for text within one name. A placeholder that is the whole of several names joins
    them, as in `{design}/{design}/{workload}.txt`; otherwise it is the same text wherever it stands.
    """

    def __init__(self, pattern: str) -> None:
        self.pattern = str(PurePosixPath(pattern)).removesuffix(".gz")
        self.tokens = [token for token in re.split(r"(\{[^{}]*\}|\*+)", self.pattern) if token]
        self.tokens = ["*" if token.startswith("*") else token for token in self.tokens]
        if unknown := [token for token in self.tokens if re.search("[{}]", token) and token not in _PLACEHOLDERS]:
            raise InputError(f"the layout {pattern}: {unknown[0]} is none of {', '.join(_PLACEHOLDERS)}")
        if not {"{design}", "{workload}"}.intersection(self.tokens):
            raise InputError(f"the layout {pattern}: has neither {{design}} nor {{workload}}")
        if self.pattern.startswith(("/", "../")):
            raise InputError(f"the layout {pattern}: must be a path below the folder of runs")
        if any(len(re.findall(r"\{|\*+", name)) > _MOST_GAPS_IN_A_NAME for name in self.pattern.split("/")):
            raise InputError(f"the layout {pattern}: has over {_MOST_GAPS_IN_A_NAME} placeholders and * in one name")
        # Such a pattern leaves out `stats.txt` or the extension, as a run's name does.
        self.ends_in_a_name = self.tokens[-1] in _PLACEHOLDERS
        stems = Counter(re.sub(r"\.\w+$", "", name) for name in self.pattern.split("/"))
        self.joined = {token for token in _PLACEHOLDERS if stems[token] == self.tokens.count(token)}

    def matching(self, files: list[RunFile]) -> list[RunFile]:
        found = zip(files, self._paths(files), strict=True)
        return [file for file, path in found if next(self._splits(path, 0, ()), None) is not None]

    def names(self, files: list[RunFile], only_design: str, listed: Collection[str] = ()) -> list[RunName]:
        """For files that match. `mcf_s_big_core` splits in three ways, so each file takes the split whose design is
        `listed`, and then the one whose design and workload most other files can have too."""
        options = [
            {self._name(split, only_design) for split in self._splits(path, 0, ())} for path in self._paths(files)
        ]
        takers = Counter(name for names in options for name in names)
        designs = Counter(design for names in options for design in {name.design for name in names})
        workloads = Counter(workload for names in options for workload in {name.workload for name in names})

        def merit(name: RunName) -> tuple[object, ...]:
            shared = designs[name.design], workloads[name.workload]
            is_whole = not name.workload.isdigit()  # 605 of 605.mcf_s
            fit = name.design.lower() in listed, takers[name] == 1, min(shared) > 1, shared[0] * shared[1]
            return *fit, is_whole, -len(name.workload), len(name.design), name

        return [max(names, key=merit) for names in options]

    def _paths(self, files: list[RunFile]) -> list[str]:
        if self.ends_in_a_name:
            return ["/".join(parts) for parts in bare_paths(files)]
        skips_m5out = "m5out" not in self.pattern
        depth = self.pattern.count("/")
        folders = [file.relative.parts[:-1] for file in files]
        folders = [parts[:-1] if skips_m5out and parts[depth:] == ("m5out",) else parts for parts in folders]
        return ["/".join([*parts, file.name]) for parts, file in zip(folders, files, strict=True)]

    def _splits(self, path: str, index: int, pieces: Pieces) -> Iterator[Pieces]:
        """Each way in which `path` matches the tokens from `index` on, as the text of each placeholder."""
        if index == len(self.tokens):
            if not path:
                yield pieces
            return
        token = self.tokens[index]
        if token != "*" and token not in _PLACEHOLDERS:
            if path.startswith(token):
                yield from self._splits(path[len(token) :], index + 1, pieces)
        elif token not in self.joined and (earlier := dict(pieces).get(token)):
            if path.startswith(earlier):
                yield from self._splits(path[len(earlier) :], index + 1, pieces)
        else:
            following = "".join(self.tokens[index + 1 : index + 2])
            literal = "" if following in ("*", *_PLACEHOLDERS) else following
            for end in range(token != "*", len(path.partition("/")[0]) + 1):
                if path.startswith(literal, end):
                    piece = () if token == "*" else ((token, path[:end]),)
                    yield from self._splits(path[end:], index + 1, pieces + piece)

    def _name(self, pieces: Pieces, only_design: str) -> RunName:
        design, workload, repeat = (
            JOINER.join(dict.fromkeys(text for token, text in pieces if token == wanted)) for wanted in _PLACEHOLDERS
        )
        return RunName(design or only_design, workload or ONLY_WORKLOAD, repeat)
