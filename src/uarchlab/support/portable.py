"""Jobs that read and write files, in a form that another machine can run."""

import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path


@dataclass(frozen=True)
class Mirror:
    """Where the caller's files lie on the machine that runs a job: in their own layout, below `root`."""

    root: Path
    working_folder: Path

    def find(self, path: Path | str) -> Path:
        return self.root / Path(os.path.abspath(self.working_folder / path)).relative_to("/")  # noqa: PTH100


@dataclass(frozen=True)
class PortableJob:
    """`make` writes one file, and reads none but `inputs`. It gets a mirror of them, or None on their own machine."""

    make: Callable[[Mirror | None, Path], object]
    inputs: Sequence[Path]

    def __call__(self, output: Path) -> None:
        self.make(None, output)

    def packed(self) -> Callable[[], bytes]:
        """A call that holds the inputs, and returns the output."""
        return partial(_run_packed, self.make, {path: path.read_bytes() for path in self.inputs}, Path.cwd())


def _run_packed(make: Callable[[Mirror, Path], object], inputs: Mapping[Path, bytes], working_folder: Path) -> bytes:
    with tempfile.TemporaryDirectory(prefix="uarchlab-") as scratch:
        mirror, output = Mirror(Path(scratch, "mirror"), working_folder), Path(scratch, "output")
        for path, content in inputs.items():
            mirror.find(path).parent.mkdir(parents=True, exist_ok=True)
            mirror.find(path).write_bytes(content)
        make(mirror, output)
        return output.read_bytes()
