"""Text as perf stat and ChampSim print it, for made-up counts."""

import json

PLACES = {
    "all": [""],
    "cpu": ["CPU0", "CPU1"],
    "core": ["S0-D0-C0", "S0-D0-C1"],
    "socket": ["S0", "S1"],
    "thread": ["my worker-71", "kworker/0:1-8"],
}
# The marks for groups of digits and for decimals.
LOCALES = [("", "."), (",", "."), (".", ","), ("\u202f", ","), ("\u2019", "."), (" ", ",")]


def perf_text(windows, layout="plain", places="all", locale=("", "."), interval=True):
    """`windows` maps events to counts, which each place gets. `layout` is plain, json or a separator."""
    lines = ["# started on Mon Mar  2 09:00:00 2026", ""]
    if layout == "plain":
        lines.append("#    time    counts unit events" if interval else " Performance counter stats for './a.out 7':\n")
    for number, window in enumerate(windows, start=1):
        time = f"{number / 10 + 0.0002:.9f}" if interval else ""
        for event, count in window.items():
            lines += [_perf_row(time, place, places, event, count, layout, locale) for place in PLACES[places]]
    if layout == "plain" and not interval:
        lines += ["", f"       0{locale[1]}124246359 seconds time elapsed", "", "       0.100000000 seconds user"]
    return "\n".join(lines) + "\n"


def _perf_row(time, place, places, event, count, layout, locale):
    unit = "msec" if event == "task-clock" else ""
    digits = "<not counted>" if count is None else f"{count:,.{6 if layout == 'json' else 2 * bool(unit)}f}"
    value = digits.translate({ord(","): locale[0] if layout == "plain" else "", ord("."): locale[1]})
    share = f"49{locale[1]}50"
    cpus = ["2"] if places in ("core", "socket") else []
    if layout == "json":
        start = f'"interval" : {time}, ' * bool(time) + f'"{places}" : "{place}", ' * bool(place)
        return (
            f'{{{start}"counter-value" : "{value}", "unit" : "{unit}", "event" : "{event}", "pcnt-running" : {share}}}'
        )
    if layout == "plain":
        start = " ".join([f"{time:>16}" * bool(time), place, *cpus])
        return f"{start} {value:>18} {unit:<4} {event:<32} #    1{locale[1]}25 K/sec     ({share}%)"
    start = [f"{time:>16}"] * bool(time) + [place] * bool(place) + cpus
    return layout.join([*start, value, unit, event, "50050000", share, "1", "K/sec"])


def champsim_text(cores, generation=3):
    """Each core is a mapping of instructions, cycles, mispredictions, and its misses in each cache, as `L1D`."""
    lines = ["*** ChampSim Multicore Out-of-Order Simulator ***", f"Number of CPUs: {len(cores)}"]
    lines += ["Off-chip DRAM Size: 4 GiB", "Heartbeat CPU 0 instructions: 10 cycles: 2 heartbeat IPC: 5"]
    lines += ["Warmup complete CPU 0 instructions: 10 cycles: 2", "ChampSim completed all CPUs"]
    if len(cores) > 1:
        longer = [{name: 2 * count for name, count in core.items()} for core in cores]
        lines += ["Total Simulation Statistics (not including warmup)", *_champsim_section(longer, generation)]
    lines += ["Region of Interest Statistics", *_champsim_section(cores, generation), "DRAM Statistics"]
    start, gap = ("Channel 0", "\n") if generation == 3 else ("", "")
    lines.append(f"{start} RQ ROW_BUFFER_HIT: {11:10}{gap}  ROW_BUFFER_MISS: {12:10}")
    lines.append(f"{start} WQ ROW_BUFFER_HIT: {13:10}{gap}  ROW_BUFFER_MISS: {14:10}{gap}  FULL: {15:10}")
    if generation < 3:
        lines += [line for number, core in enumerate(cores) for line in _champsim_branches(number, core)]
    return "\n".join(lines) + "\n"


def _champsim_branches(number, core):
    mpki = f"{1000 * core['mispredictions'] / core['instructions']:.9g}"
    accuracy = f"CPU {number} Branch Prediction Accuracy: 90% MPKI: {mpki} Average ROB Occupancy at Mispredict: 20"
    return [accuracy, "Branch type MPKI", f"BRANCH_CONDITIONAL: {mpki}", "BRANCH_RETURN: 0"]


def _champsim_section(cores, generation):
    lines, caches = [], []
    for number, core in enumerate(cores):
        lines.append(f"CPU {number} cumulative IPC: 1 instructions: {core['instructions']} cycles: {core['cycles']}")
        lines += _champsim_branches(number, core) * (generation == 3)
        for cache in filter(str.isupper, core):
            name = f"cpu{number}_{cache}" if generation > 1 and cache != "LLC" else cache
            name = f"cpu{number}->{name}" if generation == 3 else name
            misses, everyone = core[cache], sum(other[cache] for other in cores) if cache == "LLC" else core[cache]
            block = [
                f"{name} {kind:<9} ACCESS: {misses + 100:10} HIT: {100:10} MISS: {misses:10}"
                for kind in ("TOTAL", "LOAD")
            ]
            block.append(f"{name} PREFETCH  REQUESTED: {4:10}  ISSUED: {3:10}  USEFUL: {2:10}  USELESS: {1:10}")
            block.append(f"{name} AVERAGE MISS LATENCY: {50 * everyone / misses if misses else '-nan'} cycles")
            (caches if generation == 3 else lines).extend(block)
    return lines + caches


def champsim_json(cores):
    def cache(misses):
        prefetches = {"prefetch requested": 4, "prefetch issued": 3, "useful prefetch": 2, "useless prefetch": 1}
        latency = 50 if sum(misses) else None
        return {"LOAD": {"hit": [100] * len(misses), "miss": misses}, "miss latency": latency, **prefetches}

    region = {f"cpu{number}_L1D": cache([core["L1D"]]) for number, core in enumerate(cores)}
    region["LLC"] = cache([core["LLC"] for core in cores])
    region["DRAM"] = [
        {"RQ ROW_BUFFER_HIT": 11, "RQ ROW_BUFFER_MISS": 12, "WQ ROW_BUFFER_HIT": 13, "WQ ROW_BUFFER_MISS": 14}
    ]
    region["cores"] = [
        {
            "instructions": core["instructions"],
            "cycles": core["cycles"],
            "Avg ROB occupancy at mispredict": 20,
            "mispredict": {"BRANCH_CONDITIONAL": core["mispredictions"], "BRANCH_RETURN": 0},
        }
        for core in cores
    ]
    return json.dumps([{"name": "Simulation", "roi": region, "sim": {}, "traces": ["a.xz"]}])
