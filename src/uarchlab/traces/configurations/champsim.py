"""The parameters of the first core in ChampSim's JSON configuration.

The defaults and the inheritance are those of ChampSim's `config/parse.py`, `inc/defaults.hpp` and
`inc/cache_builder.h` in May 2025. The size of the branch target buffer is in its source, not in its configuration.
"""

import math
import re
from pathlib import PurePosixPath
from typing import Any

from uarchlab.traces.configurations.configuration import Configuration, as_text

Json = dict[str, Any]

_CORE: Json = {
    **{"frequency": 4000, "ifetch_buffer_size": 64, "decode_buffer_size": 32, "dispatch_buffer_size": 32},
    **{"register_file_size": 128, "rob_size": 352, "lq_size": 128, "sq_size": 72, "scheduler_size": 128},
    **{"fetch_width": 6, "decode_width": 6, "dispatch_width": 6, "execute_width": 4, "retire_width": 5},
    **{"lq_width": 2, "sq_width": 2, "mispredict_penalty": 1, "decode_latency": 1, "dispatch_latency": 1},
    **{"schedule_latency": 0, "execute_latency": 0, "branch_predictor": "hashed_perceptron", "btb": "basic_btb"},
}
_DIB = {"sets": 32, "ways": 8, "window_size": 16}
# Each cache's ways, and its sets for each component right above it.
_CACHES = {
    "L1I": (8, 64),
    "L1D": (12, 64),
    "L2C": (8, 512),
    "LLC": (16, 2048),
    "ITLB": (4, 16),
    "DTLB": (4, 16),
    "STLB": (12, 64),
}
_MEMORY = {
    **{"data_rate": 3200, "channels": 1, "ranks": 1, "bankgroups": 8, "banks": 4, "bank_rows": 65536},
    **{"bank_columns": 1024, "channel_width": 8, "wq_size": 64, "rq_size": 64, "tRP": 24, "tRCD": 24, "tCAS": 24},
    **{"tRAS": 52, "refresh_period": 32, "refreshes_per_period": 8192},
}
_VIRTUAL_MEMORY = {"pte_page_size": 4096, "num_levels": 5, "minor_fault_penalty": 200, "randomization": 1}
_SYSTEM = {"num_cores": 1, "block_size": 64, "page_size": 4096}
_SECTIONS = {*_CACHES, "ooo_cpu", "caches", "ptws", "PTW", "DIB", "physical_memory", "virtual_memory"}
_RUN_KEYS = {"name", "executable_name", "heartbeat_frequency"}
_SIZES = {
    "execute_width": "execute_width",
    "rob": "rob_size",
    "registers": "register_file_size",
    "lq": "lq_size",
    "sq": "sq_size",
    "scheduler": "scheduler_size",
    "mispredict_penalty": "mispredict_penalty",
}


def is_champsim_configuration(content: Json) -> bool:
    """An architecture file in JSON is flat, and has keys of its own."""
    if any(isinstance(content[key], dict | list) for key in _SECTIONS & content.keys()):
        return True
    return bool(content) and content.keys() <= {*_CORE, *_SYSTEM, *_RUN_KEYS}


def champsim_configuration(content: Json) -> Configuration:
    system = {key: _number(content.get(key, default), key) for key, default in _SYSTEM.items()}
    own = _object((_objects(content, "ooo_cpu") or [{}])[0], "ooo_cpu")
    core: Json = _CORE | {key: content[key] for key in _CORE if key in content} | own
    core["branch_predictor"], core["btb"] = _modules(core["branch_predictor"]), _modules(core["btb"])
    dib = _DIB | _object(content.get("DIB", {}), "DIB") | _object(own.get("DIB", {}), "DIB")
    caches = _caches(content, own, system)
    values: dict[str, float | str] = {key: _number(core[name], name) for key, name in _SIZES.items()}
    values |= {
        "width": min(_number(core[name], name) for name in ("fetch_width", "decode_width", "dispatch_width")),
        "predictor": core["branch_predictor"],
        "clock_ghz": _number(core["frequency"], "frequency") / 1000,
        "dib_entries": _number(dib["sets"], "DIB.sets") * _number(dib["ways"], "DIB.ways"),
        "dtlb_entries": caches["DTLB"]["sets"] * caches["DTLB"]["ways"],
        "prefetcher": caches["L1D"]["prefetcher"],
        "l2_prefetcher": caches["L2C"]["prefetcher"],
        "l2_replacement": caches["L2C"]["replacement"],
    }
    for prefix, level in {"l1i": "L1I", "l1d": "L1D", "l2": "L2C", "llc": "LLC"}.items():
        cache = caches[level]
        values[f"{prefix}_kib"] = cache["sets"] * cache["ways"] * system["block_size"] / 1024
        values[f"{prefix}_ways"] = cache["ways"]
        values[f"{prefix}_latency"] = cache["hit_latency"] + cache["fill_latency"]

    sections = {"ooo_cpu": {key: value for key, value in core.items() if key not in _SECTIONS}, "DIB": dib, **caches}
    for name, defaults in {"physical_memory": _MEMORY, "virtual_memory": _VIRTUAL_MEMORY, "PTW": {}}.items():
        sections[name] = defaults | _object(content.get(name, {}), name)
    if isinstance(own.get("PTW"), dict):
        sections["PTW"] |= own["PTW"]
    flat = system | {f"{name}.{key}": value for name, keys in sections.items() for key, value in keys.items()}
    parameters = {name: as_text(value) for name, value in flat.items() if not name.endswith(".name")}
    return Configuration(
        {key: value if isinstance(value, str) else float(value) for key, value in values.items()}, parameters
    )


def _caches(content: Json, core: Json, system: Json) -> dict[str, Json]:
    """A core holds a cache's parameters or its name; so does the cache above it, in `lower_level`."""
    named = {cache.get("name"): cache for cache in (_object(cache, "caches") for cache in _objects(content, "caches"))}
    above = {"L2C": "L1D", "LLC": "L2C", "STLB": "DTLB"}
    given: dict[str, Json] = {}
    for level in _CACHES:
        own = core.get(level, {})
        default_name = "LLC" if level == "LLC" else f"{core.get('name', 'cpu0')}_{level}"
        name = given.get(above.get(level, ""), {}).get("lower_level") or (own if isinstance(own, str) else default_name)
        shared = _object(content.get(level, {}), level) if name == default_name else {}
        given[level] = shared | (own if isinstance(own, dict) else {}) | named.get(str(name), {})
    # The page table walker is above the L1D, and the L2 asks the STLB for translations.
    uppers = {"L1D": 2, "L2C": 2, "STLB": 3, "LLC": system["num_cores"]}
    return {level: _cache(cache, level, uppers.get(level, 1), system) for level, cache in given.items()}


def _cache(given: Json, level: str, uppers: float, system: Json) -> Json:
    """The parameters with the sizes, latencies and modules that ChampSim derives from them."""

    def number(key: str) -> float | None:
        if f"log2_{key}" in given:
            return 2 ** min(_number(given[f"log2_{key}"], f"{level}.log2_{key}"), 64)
        return _number(given[key], f"{level}.{key}") if key in given else None

    default_ways, sets_per_upper = _CACHES[level]
    ways, size = number("ways") or default_ways, number("size")
    line = system["page_size" if level.endswith("TLB") else "block_size"]
    sets = number("sets") or (size // (ways * line) if size and line else sets_per_upper * uppers)
    sets = 2 ** math.ceil(math.log2(max(sets, 1)))
    latency = number("latency")
    total = max(2, math.floor((sets * ways) ** 0.343 * 0.416 + 0.5) if latency is None else latency)
    fill, hit = number("fill_latency"), number("hit_latency")
    fill = (total + 1) // 2 if fill is None else fill
    derived = {
        "sets": sets,
        "ways": ways,
        "hit_latency": max(total - fill, 0) if hit is None else hit,
        "fill_latency": fill,
    }
    derived |= {key: _modules(given.get(key, name)) for key, name in {"prefetcher": "no", "replacement": "lru"}.items()}
    replaced = {"size", "log2_size", "log2_sets", "log2_ways", "latency"}
    return {key: value for key, value in given.items() if key not in replaced} | derived


def _modules(value: object) -> str:
    """A module is given by its name, its path or an object with its path; several are a list."""
    if isinstance(value, list):
        return "+".join(map(_modules, value))
    return PurePosixPath(str(value.get("path", "") if isinstance(value, dict) else value)).name.lower()


def _number(value: object, name: str) -> float:
    """A size may be text with a binary prefix, such as `48kB`."""
    if match := re.fullmatch(r"([0-9]{1,15})(\.[0-9]+)? *(?:([kMGT])(?:i?B)?|B)?", str(value)):
        number = float(match[1] + match[2]) if match[2] else int(match[1])
        return number * 1024 ** " kMGT".index(match[3] or " ")
    raise ValueError(f"{name} is {str(value)[:40]!r}, which is not a number")


def _object(value: object, name: str) -> Json:
    if not isinstance(value, dict):
        raise ValueError(f"{name} must hold an object, as in ChampSim's own configuration")
    return value


def _objects(content: Json, key: str) -> list[object]:
    value = content.get(key, [])
    return value if isinstance(value, list) else [value]
