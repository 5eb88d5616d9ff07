"""Commands that make a localizer: train, grow, train-general and combine."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import uarchlab
from uarchlab.cli.options import AsJson, DatasetFolder, LimitPairs, ModelAddress, ModelOutput, parse_pairs, print_json

if TYPE_CHECKING:
    from uarchlab.localize.model import Localizer
    from uarchlab.tracking.record import Version


def train(
    dataset: DatasetFolder,
    output: ModelOutput,
    method: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="stalls (the default), cbc, cbc-cnn, p2bc, ensemble, prior or random."),
    ] = None,
    pairs: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A setting of the method, or the selection's alpha or beta."),
    ] = None,
    description: Annotated[
        Path | None, typer.Option(metavar="FILE", help="What the counters mean, if no built-in description fits.")
    ] = None,
    limit: LimitPairs = None,
    seed: Annotated[int, typer.Option(help="For methods that draw random numbers.")] = 0,
    folds: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Fit N more times to calibrate the verdict without a reference. Default: 3; 0 for a slow method.",
        ),
    ] = None,
    register: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Set validation architectures aside, log an MLflow run, and register localizer-NAME."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Validate a dataset, and fit a localizer on its training designs.

    Example: uarchlab train my-dataset -o my-model
    """
    settings = parse_pairs(pairs)
    selection: dict[str, Any] = {key: settings.pop(key) for key in ("alpha", "beta") if key in settings}
    trained = uarchlab.train(
        dataset,
        output,
        method,
        settings=settings,
        selection=selection,
        description=description,
        limits=parse_pairs(limit),
        seed=seed,
        register=register,
        folds=folds,
    )
    _show(trained.model, output, as_json, trained.version)


def grow(
    model: ModelAddress,
    dataset: DatasetFolder,
    output: ModelOutput,
    pairs: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="The selection's alpha or beta.")
    ] = None,
    limit: LimitPairs = None,
    as_json: AsJson = False,
) -> None:
    """Add a dataset's new workloads and units to a trained model.

    Example: uarchlab grow my-model my-larger-dataset -o my-larger-model
    """
    grown = uarchlab.grow(model, dataset, output, selection=parse_pairs(pairs), limits=parse_pairs(limit))
    _show(grown.model, output, as_json)


def train_general(
    datasets: Annotated[
        list[Path], typer.Argument(metavar="DATASET...", help="Confirmed bugs, each with its unit and its reference.")
    ],
    output: ModelOutput,
    base: Annotated[
        str | None, typer.Option(metavar="MODEL", help="The general model to start from; by default the shipped one.")
    ] = None,
    register: Annotated[bool, typer.Option("--register", help="Also register it as localizer-general.")] = False,
    as_json: AsJson = False,
) -> None:
    """Teach the model behind `compare` your own confirmed bugs.

    Example: uarchlab train-general our-bugs -o our-model --register
    """
    trained = uarchlab.train_general(datasets, output, base=base, register=register)
    if as_json:
        print_json({"model": str(output), "accuracy": trained.accuracy, "registered": trained.version})
        return
    for name, figures in trained.accuracy.items():
        print(f"{name}: {figures['cases']:.0f} pairs, with a cross-validated top-1 accuracy of {figures['top1']:.0%}")
    print(trained.version or f"{output}: give it to `uarchlab compare --model`")


def combine(
    models: Annotated[list[str], typer.Argument(metavar="MODEL...", help="Models trained on the same designs.")],
    output: ModelOutput,
    as_json: AsJson = False,
) -> None:
    """Make an ensemble of trained models.

    Example: uarchlab combine my-cbc my-p2bc -o my-ensemble
    """
    _show(uarchlab.combine(models, output), output, as_json)


def _show(model: "Localizer", output: Path, as_json: bool, version: "Version | None" = None) -> None:
    card = model.card
    sizes = {
        "designs": sum(card.designs_per_unit.values()),
        "workloads": len(card.workloads),
        "counters": len(model.method.counters),
    }
    if as_json:
        fitted = {"method": card.method, **sizes, "units": card.designs_per_unit, **card.diagnostics}
        print_json({"model": str(output), **fitted, "registered": version})
        return
    print(f"{output}: {card.method} on " + ", ".join(f"{count:,} {name}" for name, count in sizes.items()))
    print("designs by unit: " + ", ".join(f"{unit} {count}" for unit, count in card.designs_per_unit.items()))
    for name, value in card.diagnostics.items():
        print(f"{name}: {value:g}")
    if version:
        print(version)
