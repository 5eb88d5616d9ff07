"""A top-down account for the terminal."""

from collections import defaultdict

from uarchlab.localize.accounting.causes import CATEGORIES
from uarchlab.localize.accounting.top_down import Basis, Breakdown
from uarchlab.reports.terminal import show_table
from uarchlab.support.errors import listing


def show_breakdown(found: Breakdown) -> None:
    print("Percent of the pipeline's slots:\n")
    if len(found.top_down) == 1:
        _show_tree(found)
    else:
        _show_workloads(found)
    print()
    bases: dict[Basis, list[str]] = defaultdict(list)
    for workload, basis in found.basis.items():
        bases[basis].append(workload)
    for basis, workloads in bases.items():
        print(f"{listing(workloads)}: " * (len(bases) > 1) + _in_words(basis))
    for reason in dict.fromkeys(found.skipped.values()):
        print(f"Skipped {listing(name for name, why in found.skipped.items() if why == reason)}: {reason}.")


def _show_tree(found: Breakdown) -> None:
    [(workload, shares)] = found.top_down.items()
    parts, rows = found.second_level[workload], []
    for category, names in CATEGORIES.items():
        rows.append([_title(category), _percent(shares[category]), ""])
        rows += [[f"  {_title(name)}", "", _percent(parts[name])] for name in names if name in parts]
    show_table([workload, "", ""], rows)


def _show_workloads(found: Breakdown) -> None:
    rows = []
    for workload, shares in found.top_down.items():
        stalls = {name: share for name, share in shares.items() if CATEGORIES[name]}
        worst, parts = max(stalls, key=stalls.__getitem__), found.second_level[workload]
        name = max(CATEGORIES[worst], key=parts.__getitem__) if CATEGORIES[worst][0] in parts else worst
        largest = f"{_title(name)} {_percent((shares | parts)[name]).strip()}"
        rows.append([workload, *map(_percent, shares.values()), largest])
    show_table(["workload", *map(_title, CATEGORIES), "mostly lost to"], rows)


def _in_words(basis: Basis) -> str:
    if basis.estimate:
        return f"An estimate from {basis.method}. It assumes {basis.assumes}."
    return f"From {basis.method}" + (f", {basis.width} slots a cycle." if basis.width else ".")


def _title(category: str) -> str:
    return category.replace("_", " ").replace("frontend", "front-end").replace("backend", "back-end")


def _percent(share: float) -> str:
    return f"{100 * share:5.1f}"
