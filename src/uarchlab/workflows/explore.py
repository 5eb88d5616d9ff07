"""The best design for some programs, with the compiler tuned for each: `codesign explore`."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from uarchlab.codesign.exploration.candidates import Simulator, embedded_candidates, embedded_simulator, read_candidates
from uarchlab.codesign.exploration.choosing import choose_by_search, choose_exactly
from uarchlab.codesign.exploration.command import CommandSimulator
from uarchlab.codesign.exploration.programs import read_programs
from uarchlab.codesign.exploration.results import Exploration, Landscape, suggest, summarise_program
from uarchlab.codesign.ledger import Ledger, Measurement
from uarchlab.codesign.metrics import BASELINE, check_metric
from uarchlab.codesign.tuning.flag_search import search_flags
from uarchlab.reports.codesign.exploration import KIND, write_exploration
from uarchlab.support.errors import InputError
from uarchlab.support.outputs import check_replaceable
from uarchlab.support.progress import counting
from uarchlab.tracking.local_store import is_tracked
from uarchlab.workflows.codesign_records import EXPLORATIONS, exploration_record
from uarchlab.workflows.logging import log_work
from uarchsim.errors import SimulationError
from uarchsim.flags.space import load_space
from uarchsim.inorder import space as embedded


def explore(
    programs: str | Path | Sequence[str | Path] = (),
    output: str | Path | None = None,
    *,
    weights: Mapping[str, float] | None = None,
    metric: str = "edd",
    area_limit: float | None = None,
    flag_space: str | Path = "clang",
    settings: int = 50,
    simulator: str | None = None,
    architectures: str | Path | None = None,
    budget: int | None = None,
    timeout: float | None = None,
    seed: int = 0,
    cache: str | Path = ".explore-cache",
) -> Exploration:
    """The design with the lowest weighted geometric mean of `metric`, each program having its best flags.

    The built-in simulator gives every design exactly. With a `simulator` command or a `budget`, the designs are
    searched. The report goes into the folder `output`, if one is given.
    """
    started = time.perf_counter()
    check_metric(metric)
    cache = Path(cache)
    if output:
        check_replaceable(Path(output), KIND)
        if cache.resolve().is_relative_to(Path(output).resolve()):
            raise InputError(f"{cache}: the cache cannot lie in the output folder, which is replaced")
    if architectures and simulator is None:
        raise InputError(f"{architectures}: your own architectures need your own simulator's command")
    named = read_programs([programs] if isinstance(programs, str | Path) else programs, weights or {})
    candidates = read_candidates(Path(architectures)) if architectures else embedded_candidates()
    allowed = candidates.within(area_limit)
    run: Simulator = embedded_simulator
    if simulator is not None:
        run = CommandSimulator(simulator, named, candidates, cache, timeout)
    try:
        space = load_space(flag_space)
        tunings = search_flags(named, space, space.settings(settings, seed), cache)
    except SimulationError as error:
        raise InputError(str(error)) from error

    def simulate(program: str, setting: str, design: int) -> Measurement:
        return run(program, tunings[program].binaries[setting], design)

    exact = simulator is None and budget is None
    binaries = {name: list(tuning.binaries) for name, tuning in tunings.items()}
    ledger = Ledger(binaries, simulate, metric, {name: program.weight for name, program in named.items()})
    if exact:
        chosen = choose_exactly(ledger, candidates, allowed, tunings)
    else:
        with counting("Simulating", " runs") as ledger.on_run:
            chosen = choose_by_search(ledger, candidates, allowed, budget, seed)
    simulations, baseline = None if exact else len(ledger.runs), None
    best, *front = (suggest(at, ledger.winners(at), ledger, candidates, tunings) for at in [chosen.best, *chosen.front])
    if simulator is None:
        ledger.tune(embedded.BASELINE)
        baseline = suggest(embedded.BASELINE, dict.fromkeys(named, BASELINE), ledger, candidates, tunings)
    exploration = Exploration(
        metric,
        area_limit,
        space.compiler,
        len(allowed),
        simulations,
        best,
        baseline,
        front,
        {
            name: summarise_program(named[name].weight, tunings[name], ledger.values[name][chosen.best])
            for name in named
        },
        Landscape(candidates.area, chosen.values),
    )
    if output:
        write_exploration(exploration, Path(output))
    if is_tracked():
        options = {"flag_space": flag_space, "settings": settings, "budget": budget, "seed": seed}
        log_work(EXPLORATIONS, exploration_record(exploration, options, output, time.perf_counter() - started))
    return exploration
