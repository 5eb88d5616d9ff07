"""An answer in words, and as a short table for the terminal."""

from collections.abc import Iterator

from uarchlab.localize.answers.answer import Answer, RankedUnit
from uarchlab.localize.findings import PER_INSTRUCTIONS, Evidence, Place, Vote
from uarchlab.localize.stalls.general.evidence import Change
from uarchlab.reports.wording import NOTABLE_SCORE, change_headline, figure
from uarchlab.support.errors import listing

_MOST_SIGNS = 2


def show_answer(answer: Answer) -> None:
    print(f"{answer.design}: {answer.verdict} ({answer.reason})")
    if answer.verdict != "no-bug" and answer.ranking:
        _show_ranking(answer)
    for note in notes(answer):
        print(note)
    print()


def _show_ranking(answer: Answer) -> None:
    width = max(len(name) for name in ["unit", *(suspect.unit for suspect in answer.ranking)])
    counted = any(isinstance(sign, Evidence) for suspect in answer.ranking for sign in suspect.evidence)
    print(f"rank  {'unit':<{width}}  score  evidence" + f" (counts per {PER_INSTRUCTIONS:,} instructions)" * counted)
    for rank, suspect in enumerate(answer.ranking, start=1):
        head = f"{rank:<4}  {suspect.unit:<{width}}  {suspect.score:.3f}  "
        print((head + f"\n{'':<{len(head)}}".join(_lines(suspect) if suspect in suspects(answer) else [])).rstrip())


def suspects(answer: Answer) -> list[RankedUnit]:
    """The ones whose evidence is shown."""
    notable = [one for one in answer.ranking[1:] if one.score >= NOTABLE_SCORE]
    return [] if answer.verdict == "no-bug" else answer.ranking[:1] + notable


def notes(answer: Answer) -> list[str]:
    """What the answer had to do without."""
    lacks = [
        ("Answered without these workloads, which the run lacks", answer.missing_workloads),
        (
            "The model does not know these workloads; with a reference, the general model ranks for them",
            answer.unknown_workloads,
        ),
        (
            "The run has no counters for these units, so a bug there would be missed or misplaced",
            answer.units_without_counters,
        ),
        ("Counters that the training designs showed, and this run does not", answer.missing_counters),
        (
            "A structure that is small by design may look like a bug, since these are not declared",
            answer.missing_parameters,
        ),
    ]
    return [f"{note}: {listing(names)}" for note, names in lacks if names]


def headline(sign: Evidence) -> str:
    return sign.meaning + (f" ({sign.sigmas:.1f} sigma)" if sign.sigmas is not None else "")


def comparison(place: Place) -> str:
    windows = f"window{'s' * (len(place.windows) > 1)} {', '.join(map(str, place.windows))}"
    parts = [figure(place.observed)]
    if place.reference is not None:
        parts[0] += f" against {figure(place.reference)} in the reference"
    if place.expected != place.reference:
        parts.append(f"the model predicts {figure(place.expected)} for a sound unit")
    return "; ".join(parts + [f"furthest off in {windows}"] * bool(place.windows))


def change_lines(change: Change) -> list[str]:
    places = (f"    {one.workload}: {figure(one.before)} before, {figure(one.after)} after" for one in change.workloads)
    return [change_headline(change), f"  {change.formula}", *places]


def _lines(suspect: RankedUnit) -> Iterator[str]:
    if votes := [sign for sign in suspect.evidence if isinstance(sign, Vote) and sign.score >= NOTABLE_SCORE]:
        yield ", ".join(f"{vote.workload} {vote.score:.2f}" for vote in votes)
    for sign in suspect.evidence[:_MOST_SIGNS]:
        if isinstance(sign, Evidence):
            yield headline(sign)
            yield f"  {' + '.join(sign.counters)}"
            yield from (f"    {place.workload}: {comparison(place)}" for place in sign.workloads)
        elif isinstance(sign, Change):
            yield from change_lines(sign)
