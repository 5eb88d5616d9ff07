"""Make an ensemble of localizers that are already trained."""

from collections.abc import Sequence
from operator import attrgetter

from uarchlab.localize.alarm import Alarm
from uarchlab.localize.model import Localizer
from uarchlab.localize.paper.ensemble import Ensemble, EnsembleSettings
from uarchlab.support.errors import InputError


def combine(members: Sequence[Localizer]) -> Localizer:
    cards = [member.card for member in members]
    settings = {card.method: card.settings for card in cards}
    if len(settings) < max(len(cards), 2):
        raise InputError("an ensemble needs two or more models, each of another method")
    first = cards[0]
    training = attrgetter("workloads", "trained_classes", "design_hashes")
    for card in cards:
        if training(card) != training(first):
            raise InputError(f"the {first.method} and {card.method} models were not trained on the same designs")

    ensemble = Ensemble(EnsembleSettings(members=settings), first.seed)
    ensemble.members = {member.card.method: member.method for member in members}
    expected = {
        workload: sorted({name for card in cards for name in card.expected_counters[workload]})
        for workload in first.workloads
    }
    changes = {"method": "ensemble", "settings": {"members": settings}, "expected_counters": expected}
    classes = {unit: designs for card in cards for unit, designs in card.designs_per_unit.items()}
    changes |= {"diagnostics": {}, "designs_per_unit": dict(sorted(classes.items()))}
    changes["alarms"] = {"undeclared": Alarm(failure="it was combined from stored models, with no validation designs")}
    return Localizer(first.model_copy(update=changes), ensemble)
