"""The best design for some programs, with the compiler tuned for each: `codesign explore`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from tqdm import tqdm

from uarchlab.codesign.exploration.bench import Bench
from uarchlab.codesign.exploration.candidates import Simulator, embedded_candidates, embedded_simulator, read_candidates
from uarchlab.codesign.exploration.choosing import choose_by_search, choose_exactly
from uarchlab.codesign.exploration.command import CommandSimulator
from uarchlab.codesign.exploration.programs import read_programs
from uarchlab.codesign.exploration.results import Exploration, Landscape
from uarchlab.codesign.metrics import BASELINE, check_metric
from uarchlab.codesign.tuning.flag_search import search_flags
from uarchlab.reports.codesign.exploration import KIND, write_exploration
from uarchlab.support.errors import InputError
from uarchlab.support.outputs import check_replaceable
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

    exact = simulator is None and budget is None
    with tqdm(desc="Simulating", unit=" runs", delay=2, mininterval=1, disable=exact) as bar:
        bench = Bench(named, tunings, candidates, run, metric, bar.update)
        chosen = choose_exactly(bench, allowed) if exact else choose_by_search(bench, area_limit, budget, seed)
    simulations, baseline = None if exact else bench.simulations, None
    best, *front = map(bench.suggestion, [chosen.best, *chosen.front])
    if simulator is None:
        bench.tune(embedded.BASELINE)
        baseline = bench.suggestion(embedded.BASELINE, [BASELINE])
    exploration = Exploration(
        metric,
        area_limit,
        space.compiler,
        len(allowed),
        simulations,
        best,
        baseline,
        front,
        {name: bench.summary(name, chosen.best) for name in named},
        Landscape(candidates.area, chosen.values),
    )
    if output:
        write_exploration(exploration, Path(output))
    return exploration
