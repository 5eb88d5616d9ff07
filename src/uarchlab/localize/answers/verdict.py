"""The verdict on a design that has no reference, and what it leaves unseen."""

import math

from uarchlab.localize.answers.coverage import Coverage
from uarchlab.localize.declarations import are_declared
from uarchlab.localize.findings import Verdict
from uarchlab.localize.method import Scores
from uarchlab.localize.model import Localizer
from uarchlab.localize.stalls.description import Description, built_in_description, matching
from uarchlab.support.errors import listing
from uarchlab.traces.gem5.names import is_stat


def verdict_alone(localizer: Localizer, design: str, scores: Scores, coverage: Coverage) -> Verdict:
    if design in scores.unfamiliar:
        return Verdict("unfamiliar", scores.unfamiliar[design])
    card, needed = localizer.card, len(localizer.method.parameters)
    is_declared = are_declared(needed - len(coverage.missing_parameters), needed)
    alarm = card.alarms["declared" if is_declared else "undeclared"]
    if alarm.failure:
        could_tell = any(other.failure is None for other in card.alarms.values())
        advice = "declare the parameters, or give a reference" if could_tell and not is_declared else "give a reference"
        return Verdict("unfamiliar", f"{card.method} cannot tell whether there is a bug: {alarm.failure}; {advice}")

    log_odds, chance = scores.bug_log_odds[design], None
    if scores.log_odds is None:
        reason = f"the first unit scores {math.exp(log_odds):.3g} times the bug-free class"
    else:
        chance = round((1 + math.tanh(log_odds / 2)) / 2, 4)
        reason = f"the chance of a bug is {min(max(round(100 * chance), 1), 99)}%"
    word = alarm.word(log_odds)
    if word == "unfamiliar":
        reason += ", which a bug-free architecture can reach too"
    if design in scores.remarks:
        reason += f"; {scores.remarks[design]}"
    if word == "no-bug" and (unseen := _unseen(localizer, coverage)):
        reason += f"; it could not see {', nor '.join(unseen)}"
    return Verdict(word, reason, chance)


def units_without_counters(localizer: Localizer, coverage: Coverage) -> list[str]:
    """The units that have lost most of the signals that the training designs had counters for."""
    if not coverage.missing_counters:
        return []
    card, missing = localizer.card, set(coverage.missing_counters)
    expected = sorted({name for names in card.expected_counters.values() for name in names})
    # gem5 leaves zeros out, so a stat is only known to be lost with the rest of its object's.
    objects = {name.rpartition(".")[0] for name in expected if name not in missing}
    lost = {name for name in missing if not is_stat(name) or name.rpartition(".")[0] not in objects}
    own = card.settings.get("description")
    description = Description.parse(own, "the description") if own else built_in_description(expected, card.units)
    are_lost: dict[str, list[bool]] = {unit: [] for unit in card.units}
    for signal in description.usable(expected):
        if signal.unit in are_lost:
            are_lost[signal.unit].append({expected[number] for number in matching(signal.count, expected)} <= lost)
    return [unit for unit, flags in are_lost.items() if 2 * sum(flags) > len(flags)]


def _unseen(localizer: Localizer, coverage: Coverage) -> list[str]:
    blind_spots = {
        "delays that no counter shows, in {}": localizer.method.unobserved,
        "the units that the run has no counters for ({})": units_without_counters(localizer, coverage),
        "the undeclared parameters ({})": coverage.missing_parameters,
        "the missing workloads ({})": coverage.missing_workloads,
    }
    return [text.format(listing(names)) for text, names in blind_spots.items() if names]
