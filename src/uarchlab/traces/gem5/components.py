"""Name the parts of a gem5 system as a single-core classic configuration does: `cpu.`, `cpu.dcache.`, `l2.`, ..."""

import re
from functools import cache

L1D, L1I, L2, L3 = "cpu.dcache.", "cpu.icache.", "l2.", "l3."
CACHES = (L1D, L1I, L2, L3, "cpu.dtb_walker_cache.", "cpu.itb_walker_cache.", "iocache.")
BUSES = ("tol2bus.", "membus.")
CPU, MEMORY, RUBY = "cpu.", "mem_ctrls.", "ruby."

_CPU = r"(?:\w*(?:cpu|Cpu|CPU)s?|cores?)(?:_?\d+)?\.|processor\.\w+\.core\."
_RUBY = r"(?:ruby|ruby_system)\."
_CONTROLLER = r"(?:cntrl|controllers?|cache)\d*\."
# What only groups other components: clusters, and the standard library's cache hierarchy.
_GROUPS = re.compile(r"(?:cache_hierarchy\.|\w*[cC]lusters?\d*\.|core_complexes\d*\.)*")
# A Ruby controller keeps its array in `cache`, whose stats are those of a classic cache.
_ARRAY = r"[-_]?\d*\.(?:cache\.)?"
# The first pattern that matches the start of a path names its component.
_COMPONENTS = [
    (rf"(?:{_CPU})?(?:l1[-_]?d(?:[-_]?caches?)?|dcaches?){_ARRAY}", L1D),
    (rf"(?:{_CPU})?(?:l1[-_]?i(?:[-_]?caches?)?|icaches?){_ARRAY}", L1I),
    (rf"(?:{_RUBY})?(?:l[01]_)?{_CONTROLLER}(?:L1Dcache|Dcache|cacheMemory)\.", L1D),
    (rf"(?:{_RUBY})?l[01]_{_CONTROLLER}(?:L1Icache|Icache)\.", L1I),
    (rf"(?:{_RUBY})?l[12]_{_CONTROLLER}(?:L2cache|cache)\.", L2),
    (rf"(?:{_RUBY})?l3_{_CONTROLLER}L2cache\.|{_RUBY}hnf\d*\.cntrl\.cache\.", L3),
    (rf"(?:{_CPU})?l2(?:[-_]?caches?)?{_ARRAY}", L2),
    (rf"(?:{_CPU})?l3(?:[-_]?caches?)?{_ARRAY}", L3),
    (rf"(?:{_CPU})?(?:dtb_walker_cache|dptw_caches?)\d*\.", "cpu.dtb_walker_cache."),
    (rf"(?:{_CPU})?(?:itb_walker_cache|iptw_caches?)\d*\.", "cpu.itb_walker_cache."),
    (rf"(?:{_CPU})?(?:tol2bus|toL2Bus|l2bus(?:es)?)\d*\.", "tol2bus."),
    (r"(membus|iocache)\.", r"\1."),
    (_CPU, CPU),
    (r"(?:memory\d*\.)?(?:mem_ctrls?|mem_cntrls?|physmem)\d*\.", MEMORY),
    (rf"{_RUBY}(l\d|dir|dma)(?:ectory)?_{_CONTROLLER}", r"ruby.\1_cntrl."),
    (_RUBY, RUBY),
]
_PATTERNS = [(re.compile(_GROUPS.pattern + f"(?:{pattern})"), name) for pattern, name in _COMPONENTS]


def split_component(path: str) -> tuple[str, str, str]:
    """A path below the system as the object that it starts with, that object's common name, and the rest.

    The first two are empty for an object of no known kind.
    """
    instance, component = _component(path[: path.rfind(".") + 1])
    return instance, component, path[len(instance) :]


@cache
def _component(parents: str) -> tuple[str, str]:
    for pattern, name in _PATTERNS:
        if match := pattern.match(parents):
            return match[0], match.expand(name) if "\\" in name else name
    return "", ""
