"""A signature-path prefetcher at the L2, after Kim et al., as in the memory study (IV-D).

A page's recent line deltas are hashed into a signature, and a table learns which deltas follow each
signature. Lookahead follows the likeliest delta to the next signature, while confidence lasts.
"""

from uarchsim.bugs.triggers import strikes
from uarchsim.kernels import kernel, rare_kernel, signed, spliced_kernel
from uarchsim.memory.cache import ABSENT, find, first_free_mshr, set_start
from uarchsim.memory.misses import fill
from uarchsim.memory.state import DELTAS, L2, PATTERNS, TRACKED_PAGES, Memory, Pattern, Prefetcher

_PAGE_BITS = 6  # of a line number: pages of 4 KiB
_SIGNATURE_SHIFT = 3
_SIGNATURE_MASK = 0xFFF
_COUNT_LIMIT = 15
_CERTAIN = 100
_MIN_CONFIDENCE = 25
_MAX_DEPTH = 8
_ACCURACY_MEMORY = 1024  # prefetches


@kernel
def _extend(signature: int, delta: int) -> int:
    sign_and_size = delta if delta > 0 else (1 << _PAGE_BITS) - delta
    return ((signature << _SIGNATURE_SHIFT) ^ sign_and_size) & _SIGNATURE_MASK


@kernel
def _pattern(prefetcher: Prefetcher, signature: int) -> Pattern:
    return prefetcher.patterns[(signature ^ (signature // PATTERNS)) % PATTERNS]


@kernel
def _learn(pattern: Pattern, delta: int) -> None:
    """Count `delta`, in place of the rarest one if it is new."""
    chosen = 0
    for entry in range(DELTAS):
        if pattern.deltas[entry] == delta:
            chosen = entry
            break
        if pattern.counts[entry] < pattern.counts[chosen]:
            chosen = entry
    if pattern.deltas[chosen] != delta:
        pattern.deltas[chosen], pattern.counts[chosen] = delta, 0
    pattern.counts[chosen] += 1
    pattern.total += 1
    if pattern.total > _COUNT_LIMIT:
        pattern.total //= 2
        for entry in range(DELTAS):
            pattern.counts[entry] //= 2


@kernel
def _next_on_path(memory: Memory, pattern: Pattern) -> int:
    """The entry of the likeliest delta."""
    direction = -1 if strikes(memory.bugs.prefetcher.least_confident_path) else 1
    chosen = 0
    for entry in range(1, DELTAS):
        if direction * pattern.counts[entry] > direction * pattern.counts[chosen]:
            chosen = entry
    return chosen


@spliced_kernel
def _request(memory: Memory, line: int, cycle: int) -> None:
    cache, counters, prefetcher = memory.caches[L2], memory.counters.prefetch, memory.prefetcher
    if find(memory, L2, line) != ABSENT:
        counters.redundant += 1
    elif cache.mshr_free_at[first_free_mshr(cache)] > cycle:
        counters.dropped += 1
    else:
        fill(memory, signed(L2), line, cycle)
        memory.ways[set_start(cache, line)].prefetched = True
        counters.issued += 1
        prefetcher.recently_issued += 1
        if prefetcher.recently_issued == _ACCURACY_MEMORY:
            prefetcher.recently_issued //= 2
            prefetcher.recently_useful //= 2


@spliced_kernel
def _look_ahead(memory: Memory, line: int, signature: int, cycle: int) -> None:
    prefetcher, page = memory.prefetcher, line >> _PAGE_BITS
    accuracy = min(_CERTAIN, _CERTAIN * (prefetcher.recently_useful + 1) // (prefetcher.recently_issued + 1))
    confidence = _CERTAIN
    for _ in range(_MAX_DEPTH):
        pattern = _pattern(prefetcher, signature)
        if pattern.total == 0 or confidence < _MIN_CONFIDENCE:
            return
        memory.counters.prefetch.lookahead_steps += 1
        for entry in range(DELTAS):
            target = line + pattern.deltas[entry]
            confident = confidence * pattern.counts[entry] >= _MIN_CONFIDENCE * pattern.total
            if confident and target >> _PAGE_BITS == page:
                _request(memory, target, cycle)
        entry = _next_on_path(memory, pattern)
        confidence = confidence * accuracy * pattern.counts[entry] // (_CERTAIN * pattern.total)
        line += pattern.deltas[entry]
        signature = _extend(signature, pattern.deltas[entry])


@rare_kernel
def prefetch(memory: Memory, line: int, cycle: int) -> None:
    """Learn from a data access that reached the L2, and fetch the lines that should follow it."""
    number = line >> _PAGE_BITS
    page = memory.prefetcher.pages[number % TRACKED_PAGES]
    if page.tag != number + 1:
        page.tag, page.signature = number + 1, 0
    elif line != page.last_line:
        _learn(_pattern(memory.prefetcher, page.signature), line - page.last_line)
        page.signature = _extend(page.signature, line - page.last_line)
    page.last_line = line
    signature = 0 if strikes(memory.bugs.prefetcher.signature_reset) else page.signature
    _look_ahead(memory, line, signature, cycle)
