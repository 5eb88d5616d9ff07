"""Log a command's work, or its answers, as an MLflow run."""

import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from uarchlab.support.errors import InputError
from uarchlab.tracking.record import Experiment, Record, Version


def name_after(dataset: Path) -> str:
    """For the experiment of work that was given no name."""
    return re.sub(r"[^\w.-]+", "-", dataset.resolve().name, flags=re.ASCII)[:100]


def log_work(experiment: Experiment, record: Record) -> None:
    """For a run that nobody asked for: a store that cannot be reached must not cost the user the result."""
    from uarchlab.tracking.runs import log_runs

    try:
        log_runs(experiment, [record])
    except (InputError, OSError) as error:
        print(f"warning: the run was not logged: {error}", file=sys.stderr)


def log_model(experiment: Experiment, record: Record) -> Version | None:
    """A model that comes with its validation is registered too."""
    from uarchlab.tracking.runs import register_runs

    if record.validation:
        return register_runs(experiment, [record])[0]
    log_work(experiment, record)
    return None


def log_answer(
    command: str, answers: Sequence[Any], parameters: Mapping[str, object], seconds: float, page: Path | None = None
) -> None:
    """One run in the experiment `answers`. Each answer is a dataclass with a `verdict` and a `ranking` of units."""
    from uarchlab.tracking.runs import log_runs

    verdicts = Counter(answer.verdict for answer in answers)
    suspects = Counter(answer.ranking[0].unit for answer in answers if answer.verdict == "bug" and answer.ranking)
    description = f"`uarchlab {command}` answered: {_counted(verdicts)}."
    description += f" First suspects: {_counted(suspects)}." if suspects else ""
    metrics = {"1_bugs": verdicts["bug"], "2_answers": len(answers)} | {f"verdicts/{v}": n for v, n in verdicts.items()}
    given = {key: value for key, value in parameters.items() if value is not None}
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "answers.json").write_text(json.dumps(answers, default=asdict, indent=2))
        artifacts = {"": Path(scratch)} | ({"page": page} if page else {})
        experiment = Experiment("answers", "What `--log` recorded: a run for each question, with its answers.")
        log_runs(experiment, [Record(command, description, seconds, given, metrics, artifacts)])


def _counted(counts: Counter[str]) -> str:
    return ", ".join(f"`{name}` {count}" for name, count in counts.most_common())
