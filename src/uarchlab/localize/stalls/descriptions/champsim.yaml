# ChampSim, which counts little inside the core. docs/descriptions.md explains the keys.
name: champsim
exact: true
identified_by: [l1d.total.misses, branch.mispredictions]
signals:
  - unit: branch
    meaning: mispredicted branches
    count: branch.mispredictions
    scale: ratio
    parameters: [predictor, predictor_entries]
  - unit: memory
    meaning: L1 data cache misses
    count: l1d.total.misses
    scale: ratio
    parameters: [l1d_kib, l1d_ways]
  - unit: memory
    meaning: L2 misses
    count: l2c.total.misses
    scale: ratio
    parameters: [l2_kib, l2_ways]
  - unit: memory
    meaning: L1 data misses took longer than the misses below them explain
    count: l1d.miss_cycles
    scale: ratio
    given: [l1d.total.misses, l2c.miss_cycles]
    parameters: [l2_latency]
  - unit: prefetcher
    meaning: prefetched lines that were then used
    count: l1d.prefetch.useful + l2c.prefetch.useful + llc.prefetch.useful
    too: low
    scale: ratio
    parameters: [prefetcher]
  - {unit: branch, meaning: mispredicted returns, count: branch.return.mispredictions, scale: ratio}
  - {unit: branch, meaning: mispredicted indirect branches, count: branch.indirect*.mispredictions, scale: ratio}
  - unit: branch
    meaning: direct jumps and calls whose target was not known
    count: branch.direct_*.mispredictions
    scale: ratio
    parameters: [btb_entries]
  - {unit: fetch, meaning: L1 instruction cache misses, count: l1i.load.misses, scale: ratio, parameters: [l1i_kib]}
  - {unit: fetch, meaning: instruction TLB misses, count: itlb.total.misses, scale: ratio, versus: reference}
  - {unit: memory, meaning: last-level cache misses, count: llc.total.misses, scale: ratio, parameters: [llc_kib]}
  - {unit: memory, meaning: data TLB misses, count: dtlb.total.misses, scale: ratio, parameters: [dtlb_entries]}
  - {unit: memory, meaning: second-level TLB misses, count: stlb.total.misses, scale: ratio, versus: reference}
  - unit: memory
    meaning: DRAM reads took longer than their number explains
    count: llc.miss_cycles
    scale: ratio
    given: [llc.total.misses]
    versus: reference
