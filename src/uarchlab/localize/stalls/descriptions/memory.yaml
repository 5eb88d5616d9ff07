# The built-in simulator, with the units of the memory study. docs/descriptions.md explains the keys.
name: memory
exact: true
signals:
  - unit: replacement
    meaning: L1 data cache misses
    count: l1d.misses
    scale: ratio
    parameters: [l1d_kib, l1d_ways]
  - unit: replacement
    meaning: lines that the L2 had to replace
    count: l2.evictions
    scale: ratio
    parameters: [l2_kib, l2_ways]
    also: {prefetcher: null}

  - unit: prefetcher
    meaning: prefetched lines that were then used
    count: prefetch.useful
    too: low
    scale: ratio
    given: [prefetch.issued]
    parameters: [l2_kib]
  - unit: prefetcher
    meaning: steps that the prefetcher looked ahead for each access
    count: prefetch.lookahead_steps
    too: low
    scale: ratio
    given: [l2.accesses]

  - unit: other
    meaning: loads took longer than their hits and misses explain
    count: lsq.load_latency_cycles
    given:
      - commit.committed.load times l1d_latency
      - lsq.forwarded_loads
      - l1d.pending_hits
      - l1d.mshr_occupancy
      - l1d.mshr_wait_cycles
  - unit: other
    meaning: L1 misses took longer than the L2's latency and its own misses explain
    count: l1d.mshr_occupancy + l1i.mshr_occupancy
    given:
      - l2.accesses
      - l2.accesses times l2_latency
      - l2.mshr_occupancy
      - l2.mshr_wait_cycles
      - l2.pending_hits
      - prefetch.issued
