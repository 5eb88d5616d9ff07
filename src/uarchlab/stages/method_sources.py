"""Hash the source files that one method imports.

All methods share one `train` stage in `dvc.yaml`, and so one list of dependencies. Through this file, an edit
retrains just the methods that it reaches.
"""

from pathlib import Path

from uarchlab.localize.method_files import method_module
from uarchlab.stages.common import run_stage
from uarchlab.support.digests import file_digest
from uarchlab.support.imports import source_files
from uarchlab.support.outputs import write_json


def main(method: str, *members: str) -> None:
    sources = source_files(*map(method_module, (method, *members)))
    hashes = {name: file_digest(path) for name, path in sorted(sources.items())}
    write_json(Path("data/processed/method_sources", f"{method}.json"), hashes)


if __name__ == "__main__":
    run_stage(main)
