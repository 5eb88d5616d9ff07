"""Compare two sets of runs on disk. It needs no training."""

import time
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path

from uarchlab.localize.comparison.answer import Comparison, Inputs, compare_runs
from uarchlab.localize.comparison.differences import parameter_differences
from uarchlab.localize.comparison.matching import common_names, renamed, require_one_tool
from uarchlab.localize.comparison.weights import read_weights
from uarchlab.localize.declarations import declarations, with_reference
from uarchlab.localize.slowdown import Tolerance
from uarchlab.localize.stalls.description import description_of
from uarchlab.localize.stalls.general.model import GeneralModel
from uarchlab.support.errors import InputError, listing
from uarchlab.traces.architecture_file import all_parameters, configurations_in
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.runs import read_run
from uarchlab.validation.report import describe
from uarchlab.validation.trace_checks import damaged_traces
from uarchlab.workflows.general import load_general_model

_SHIPPED_MODEL = "localizer-general, as shipped"


def compare(
    before: str | Path,
    after: str | Path,
    *,
    weights: str | Path | None = None,
    tolerance: float | None = None,
    noise: float | None = None,
    dumps: str | None = None,
    model: str | Path | None = None,
    markdown: str | Path | None = None,
    html: str | Path | None = None,
    log: bool = False,
) -> Comparison:
    """`before` and `after` are each a file, one run's folder, a folder of workloads, or a dataset of one design.

    `weights` is a file of SimPoint weights. `tolerance` is the loss that is no regression yet, and `noise` that of
    one run where the runs give no evidence, in percent. `dumps` picks some of gem5's, as in `2-`. `model` is a general
    model's folder or address. `markdown` and `html` are files to write the answer to, and `log` records it in MLflow.
    """
    started = time.perf_counter()
    tolerated = Tolerance.parse({"tolerance": tolerance, "noise": noise}, "compare")
    general = load_general_model(model)
    paths = Path(before), Path(after)
    old, new = (_read(path, dumps) for path in paths)
    require_one_tool(old, new, paths)
    old, new, notes = _paired(old, new, paths)
    runs = with_reference(new, old)

    shares = None
    if weights is not None:
        shares, unused = read_weights(Path(weights), runs.workloads)
        notes += [f"The weights of {listing(unused)} are left out, since they have no run"] * bool(unused)
    inputs = Inputs(str(before), str(after), description_of(runs).name, None if weights is None else str(weights))
    answer = compare_runs(runs, tolerated, shares, general, str(model or _SHIPPED_MODEL), inputs)
    answer = _with_parameters(replace(answer, notes=answer.notes + notes), paths)

    if markdown is not None or html is not None:
        from uarchlab.reports.compare.files import write_comparison

        write_comparison(answer, None if markdown is None else Path(markdown), None if html is None else Path(html))
    if log:
        from uarchlab.workflows.logging import log_answer

        question = asdict(inputs) | {"model": answer.model, "tolerance": tolerance, "noise": noise, "dumps": dumps}
        log_answer("compare", [answer], question, time.perf_counter() - started, Path(html) if html else None)
    return answer


def compare_designs(dataset: Dataset, model: GeneralModel) -> dict[str, Comparison]:
    """Each design that has a `reference`, against it."""
    references = declarations(dataset).set_index("design")["reference"].dropna()
    if references.empty:
        raise InputError("no design has a `reference` to be compared with")
    answers = {}
    for design, reference in references.items():
        runs = with_reference(_checked(dataset.only([design]), design), _checked(dataset.only([reference]), reference))
        inputs = Inputs(reference, design, description_of(runs).name, None)
        answers[design] = compare_runs(runs, Tolerance(), None, model, "localizer-general", inputs)
    return answers


def _read(path: Path, dumps: str | None) -> Dataset:
    return _checked(read_run(path, dumps), path)


def _checked(run: Dataset, path: object) -> Dataset:
    """Damaged traces are refused, since they would still get a confident answer."""
    designs = run.counters["design"].unique()
    if len(designs) != 1:
        raise InputError(f"{path}: must be the runs of one design, and holds {len(designs)}: {listing(designs)}")
    if failures := [failure for failure in damaged_traces(run) if failure.check != "no_counters"]:
        raise InputError(f"{path}: the traces cannot be used\n{describe(failures)}")
    return run


def _paired(old: Dataset, new: Dataset, paths: tuple[Path, Path]) -> tuple[Dataset, Dataset, list[str]]:
    """Both with one name for each workload, and a note if that meant shortening them."""
    old_names, new_names = common_names(old, new)
    whole = {short.lower(): name for name, short in old_names.items()}
    pairs = [(whole[short.lower()], name) for name, short in new_names.items() if short.lower() in whole]
    if not pairs:
        raise InputError(
            f"{paths[0]} and {paths[1]} have no workload in common: the first has {listing(old.workloads, most=5)}, "
            f"and the second {listing(new.workloads, most=5)}. Two single files are compared whatever their names"
        )
    first, second = pairs[0]
    notes = []
    if first.lower() != second.lower() and not (old.single_run or new.single_run):
        notes.append(f"Workloads are paired by the part of their names that both share, as {first} is with {second}")
    return renamed(old, old_names), renamed(new, new_names), notes


def _with_parameters(answer: Comparison, paths: tuple[Path, Path]) -> Comparison:
    """The answer stands without configurations, so one that cannot be read costs only a note."""
    try:
        new = _parameters(paths[1])
        old = new and _parameters(paths[0])
    except InputError as error:
        return replace(answer, notes=[*answer.notes, f"The configurations are not compared: {error}"])
    if not old or not new:
        return answer
    if differences := parameter_differences(old, new):
        return replace(answer, differences=answer.differences + differences)
    return replace(answer, notes=[*answer.notes, "The two configurations have the same parameters"])


def _parameters(run: Path) -> Mapping[str, str] | None:
    """A single file has a configuration only where gem5 wrote one beside its stats."""
    if run.is_dir():
        return next((configuration.parameters for _, configuration in configurations_in(run)), None)
    beside = [run.with_name(name) for name in ("config.ini", "config.json")]
    path = next(filter(Path.is_file, beside), None) if run.name.startswith("stats.txt") else None
    return None if path is None else all_parameters(path)
