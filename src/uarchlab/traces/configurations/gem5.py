"""The parameters of the detailed CPU and its caches in gem5's configuration."""

import re

from uarchlab.traces.configurations.choices import plain_choice
from uarchlab.traces.configurations.configuration import Configuration
from uarchlab.traces.configurations.gem5_objects import Objects
from uarchlab.traces.gem5.components import L1D, L1I, L2, split_component
from uarchlab.traces.gem5.cpus import turn_of

Values = dict[str, float | str | None]

_MODELS_BY_DETAIL = ["Timing", "Minor", "O3"]
_SIZES = {
    "rob": "numROBEntries",
    "iq": "numIQEntries",
    "lq": "LQEntries",
    "sq": "SQEntries",
    "int_regs": "numPhysIntRegs",
    "fp_regs": "numPhysFloatRegs",
    "frontend_depth": "fetchToDecodeDelay",
}
# The narrowest of these is the core's width. The last three are MinorCPU's.
_WIDTHS = [
    *("fetchWidth", "decodeWidth", "renameWidth", "dispatchWidth", "issueWidth", "commitWidth"),
    *("decodeInputWidth", "executeIssueLimit", "executeCommitLimit"),
]
_TICKS_PER_NANOSECOND = 1000
# What says how, where and on what gem5 ran, and nothing of the hardware.
_RUN_OBJECTS = re.compile(
    r"^root$|\.(?:workload|redirect_paths|tracer|image|child|terminal|vncserver|kvm_vm)\d*(?:\.|$)"
)
_RUN_PARAMETERS = re.compile(
    r"children|eventq_index|cxx_class|name|path|switched_out|mem_mode|init_param|progress_interval|shared_backstore"
    r"|(?:max_insts|max_loads|simpoint|function_trace|work|exit_on|kernel|boot)(?:_\w+)?|\w*(?:file|filename|_dir|_path)"
)


def gem5_configuration(objects: Objects) -> Configuration:
    cpu = _detailed_cpu(objects)
    values = _core(objects, cpu) | _predictor(objects, cpu) | _caches(objects, cpu)
    values["clock_ghz"] = _clock_ghz(objects, cpu)
    return Configuration({name: value for name, value in values.items() if value is not None}, _parameters(objects))


def _detailed_cpu(objects: Objects) -> str:
    def rank(path: str) -> tuple[int, int]:
        models = [detail for detail, model in enumerate(_MODELS_BY_DETAIL) if model in objects[path]["type"]]
        return max(models, default=-1), turn_of(path)

    cpus = [path for path, parameters in objects.items() if parameters.get("type", "").endswith("CPU")]
    if not cpus:
        raise ValueError("it has no CPU")
    return max(cpus, key=rank)


def _core(objects: Objects, cpu: str) -> Values:
    values: Values = {key: _number(objects, cpu, name) for key, name in _SIZES.items()}
    values["width"] = min(filter(None, (_number(objects, cpu, name) for name in _WIDTHS)), default=None)
    # Since 25.1 the issue queues are objects, each with its own functional units.
    queues = _children(objects, cpu, "instQueues")
    if queues:
        values["iq"] = sum(_number(objects, queue, "numEntries") or 0 for queue in queues)
    pools = dict.fromkeys(pool for owner in [cpu, *queues] for pool in _children(objects, owner, "fuPool"))
    units: dict[str, float] = {}
    latencies: dict[str, float | None] = {}
    for unit in (unit for pool in pools for unit in _children(objects, pool, "FUList")):
        count = _number(objects, unit, "count")
        for operation in _children(objects, unit, "opList") if count else []:
            name = objects[operation].get("opClass", "")
            units[name] = units.get(name, 0) + (count or 0)
            latencies.setdefault(name, _number(objects, operation, "opLat"))
    values |= {"alus": units.get("IntAlu"), "mem_ports": units.get("MemRead")}
    return values | {"mul_latency": latencies.get("IntMult"), "fp_latency": latencies.get("FloatAdd")}


def _predictor(objects: Objects, cpu: str) -> Values:
    """The target buffer became an object of its own in 23.1, and the direction predictor in 25.1."""
    unit = _child(objects, cpu, "branchPred")
    direction = _child(objects, unit, "conditionalBranchPred") or unit
    return {
        "predictor": _choice(objects, direction),
        "predictor_entries": _number(objects, direction, "globalPredictorSize")
        or _number(objects, direction, "localPredictorSize"),
        "btb_entries": _number(objects, _child(objects, unit, "btb"), "numEntries")
        or _number(objects, unit, "BTBEntries"),
    }


def _caches(objects: Objects, cpu: str) -> Values:
    """Of several caches of a level, the one nearest to the CPU in the tree of objects counts."""
    sized = {path: split_component(path.partition(".")[2] + ".") for path in objects if "size" in objects[path]}
    l1d, l1i, l2 = (
        max(
            (path for path, (_, component, below) in sized.items() if component == level and not below),
            key=lambda path: _shared_parents(path, cpu),
            default=None,
        )
        for level in (L1D, L1I, L2)
    )
    values: Values = {"l1i_kib": _kib(objects, l1i), "l2_policy": _policy(objects, l2)}
    for name, cache in {"l1d": l1d, "l2": l2}.items():
        values[f"{name}_kib"] = _kib(objects, cache)
        values[f"{name}_ways"] = _number(objects, cache, "assoc")
        values[f"{name}_latency"] = _hit_latency(objects, cache)
    # Ruby's caches have no such parameter.
    classic = [cache for cache in (l1d, l2) if cache and "prefetcher" in objects[cache]]
    prefetchers = (_choice(objects, _child(objects, cache, "prefetcher")) for cache in classic)
    values["prefetcher"] = next(filter(None, prefetchers), "none" if classic else None)
    return values


def _shared_parents(path: str, other: str) -> int:
    return sum(f"{other}.".startswith(path[: dot.end()]) for dot in re.finditer(r"\.", path))


def _kib(objects: Objects, cache: str | None) -> float | None:
    size = _number(objects, cache, "size")
    return size and size / 1024


def _hit_latency(objects: Objects, cache: str | None) -> float | None:
    parts = list(filter(None, (_number(objects, cache, f"{part}_latency") for part in ("tag", "data", "hit"))))
    if not cache or not parts:
        return None
    return sum(parts) if objects[cache].get("sequential_access") == "true" else max(parts)


def _policy(objects: Objects, cache: str | None) -> str | None:
    """RRIP and NRU are BRRIP with other values, and are written as that."""
    policy = _child(objects, cache, "replacement_policy")
    if _choice(objects, policy) == "brrip" and _number(objects, policy, "btp") == 100:
        return "nru" if _number(objects, policy, "num_bits") == 1 else "rrip"
    return _choice(objects, policy)


def _clock_ghz(objects: Objects, cpu: str) -> float | None:
    """gem5 rounds a period to whole ticks, so this is the shortest decimal that gives the period: 3.6, not 3.597."""
    domain, divider = _child(objects, cpu, "clk_domain"), 1.0
    for _ in objects:
        if (derived := _number(objects, domain, "clk_divider")) is None:
            break
        domain, divider = _child(objects, domain, "clk_domain"), divider * derived
    period = _number(objects, domain, "clock")
    if not period or not divider:
        return None
    exact = _TICKS_PER_NANOSECOND / period
    decimals = filter(None, (round(exact, digits) for digits in range(4)))
    return next((ghz for ghz in decimals if abs(_TICKS_PER_NANOSECOND / ghz - period) <= 0.5), exact) / divider


def _parameters(objects: Objects) -> dict[str, str]:
    """Without the links between objects: an object's own parameters show that it is there."""
    systems = {path.partition(".")[0] for path in objects}
    return {
        f"{path}.{name}": value
        for path, parameters in objects.items()
        if not _RUN_OBJECTS.search(path)
        for name, value in parameters.items()
        if value not in ("", "Null", "NullOpt")
        and not _RUN_PARAMETERS.fullmatch(name)
        and value.partition(".")[0] not in systems
    }


def _children(objects: Objects, path: str | None, name: str) -> list[str]:
    """The objects that the parameter `name` of the object at `path` points to."""
    return [child for child in objects.get(path or "", {}).get(name, "").split() if child in objects]


def _child(objects: Objects, path: str | None, name: str) -> str | None:
    return next(iter(_children(objects, path, name)), None)


def _choice(objects: Objects, path: str | None) -> str | None:
    return plain_choice(objects.get(path or "", {}).get("type", "")) or None


def _number(objects: Objects, path: str | None, name: str) -> float | None:
    """The first, if the parameter is a list."""
    words = objects.get(path or "", {}).get(name, "").split()
    if words and not re.fullmatch(r"[0-9]{1,20}(?:\.[0-9]+)?", words[0]):
        raise ValueError(f"{path}.{name} is {words[0]!r}, which is not a number")
    return float(words[0]) if words else None
