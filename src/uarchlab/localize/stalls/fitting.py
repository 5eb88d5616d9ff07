"""Learn everything that the method needs from the training designs."""

from dataclasses import replace

import numpy as np

from uarchlab.localize.declarations import usual_references
from uarchlab.localize.stalls.cases import Cases, Labels
from uarchlab.localize.stalls.classifier import Classifier
from uarchlab.localize.stalls.counter_statistics import CounterStatistics
from uarchlab.localize.stalls.description import Description, built_in_description
from uarchlab.localize.stalls.fitted import Fitted
from uarchlab.localize.stalls.parameters import Parameter
from uarchlab.localize.stalls.rates import Rates
from uarchlab.localize.stalls.signal_model import Residual, fit_signal, needed_parameters
from uarchlab.localize.stalls.signatures import SignatureFit
from uarchlab.localize.stalls.statistics import quantile
from uarchlab.localize.stalls.unit_features import unit_features
from uarchlab.support.progress import progress
from uarchlab.traces.dataset import BUG_FREE, TOTALS, Dataset

# A source is a simulator if this many buggy traces take exactly as long as their reference's. One or two ties
# may be chance, or a file that was copied.
_EXACT_TIES = 3


def fit(training: Dataset, description: Description | None) -> Fitted:
    measured = [name for name in training.counter_names if training.counters[name].any()]
    counters = TOTALS + measured
    known = set(training.designs["unit"]) - {BUG_FREE}
    if description:
        description.check(TOTALS + training.counter_names, known)
    description = description or built_in_description(counters, known)
    rates = Rates.of(training, training.workloads, counters, whole=description.exact)
    labels = Labels.of(training, rates.designs)
    signals = description.usable(counters)
    # Units without a training bug become suspects too, if the labels and the description name units alike.
    described = {signal.unit for signal in signals}
    units = sorted(known | described if 2 * len(known & described) > len(known) else known)
    observed = sorted(described & {*units})
    unobserved = [unit for unit in units if unit in description.unobserved or unit not in observed]

    statistics = CounterStatistics.fit(rates, ~labels.buggy)
    has_reference = labels.buggy & usual_references(training)[rates.designs].isin(rates.designs).to_numpy()
    quiet = np.zeros(rates.values.shape[:2])
    alone, pairs = Cases(rates, None, quiet), Cases(rates, _references(training, rates), quiet)
    parameters = {
        str(name): Parameter.fit(values) for name, values in rates.parameters.dropna(axis=1, how="all").items()
    }
    signals = [signal for signal in signals if signal.unit in units]
    fits = [fit_signal(one, counters, parameters, pairs, labels) for one in progress(signals, "Signals", len(signals))]
    signal_models, undeclared, declared = [one[0] for one in fits], [one[1] for one in fits], [one[2] for one in fits]

    architectures = training.designs["architecture"].nunique()
    types, first = np.unique(labels.types[labels.buggy], return_index=True)
    type_units = np.array([units.index(unit) for unit in labels.units[labels.buggy][first]])

    targets = (labels.types[:, None] == types).astype(float)
    signatures, paired_signatures = (SignatureFit(statistics.features(cases), targets) for cases in (alone, pairs))

    def classifier(residuals: list[Residual], signatures: SignatureFit) -> Classifier:
        features = unit_features(residuals, rates, counters, units, unobserved)
        return Classifier.fit(features, signatures, labels, types, type_units, units, observed)

    return Fitted(
        description=description,
        exact=description.exact
        or bool(statistics.fixed.any() and (pairs.slowdown[has_reference] == 0).sum() >= _EXACT_TIES),
        workloads=training.workloads,
        counters=counters,
        units=units,
        unobserved=unobserved,
        type_units=type_units,
        # Text that differs for every architecture is a note.
        parameters=[
            one
            for one in parameters.values()
            if one.name in needed_parameters(signal_models) or len(one.choices) < max(architectures, 1)
        ],
        statistics=statistics,
        signal_models=signal_models,
        signatures=signatures.signatures(),
        paired_signatures=paired_signatures.signatures(),
        classifiers={
            "undeclared": classifier(undeclared, signatures),
            "declared": classifier(declared, signatures),
            "paired": classifier([model.measure(pairs) for model in signal_models], paired_signatures),
        },
    )


def _references(training: Dataset, rates: Rates) -> Rates:
    """Each design's known-good one. Where there is none, the median design of its architecture stands in."""
    rows = rates.designs.get_indexer(usual_references(training)[rates.designs])
    values = rates.values[rows]
    architectures = training.labels["architecture"][rates.designs].fillna("").to_numpy()
    for architecture in set(architectures[rows < 0]):
        same = architectures == architecture
        values[same & (rows < 0)] = quantile(rates.values[same], 0.5)
    return replace(rates, values=values)
