"""One binary's whole run: what it did, and its profile on the embedded core."""

import json
from dataclasses import dataclass
from pathlib import Path

from uarchsim.errors import SimulationError
from uarchsim.inorder.evaluator import Evaluator
from uarchsim.inorder.profile import Profile
from uarchsim.tracing.emulator import Invocation, run


@dataclass(frozen=True)
class BinaryRun:
    """A run that crashed or passed its limit has only a `failure`."""

    failure: str = ""
    exit_status: int = 0
    files_digest: str = ""
    profile: Profile | None = None


def record_run(invocation: Invocation, path: Path) -> None:
    evaluator = Evaluator()
    try:
        outcome = run(invocation, evaluator.feed)
    except SimulationError as error:
        path.write_text(json.dumps({"failure": str(error).removeprefix(f"{invocation.executable}: ")}))
        return
    record = {"exit_status": outcome.exit_status, "files_digest": outcome.files_digest}
    path.write_text(json.dumps(record | {"profile": evaluator.profile().to_record()}))


def read_run(path: Path) -> BinaryRun:
    try:
        record = json.loads(path.read_bytes())
        profile = None if "failure" in record else Profile.from_record(record.pop("profile"))
        return BinaryRun(**record, profile=profile)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise SimulationError(f"{path}: is damaged; delete it ({error})") from error
