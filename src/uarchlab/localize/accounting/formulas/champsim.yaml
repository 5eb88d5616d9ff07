# ChampSim counts no stalls, but it times its misses.
advice: it lacks ChampSim's branch and cache statistics; keep the whole of the simulator's output
formulas:
  - name: ChampSim's mispredictions and miss latencies
    assumes: a width of {width}, 20 cycles for a misprediction, and that misses stall the core while cycles are left
    needs: [l1d.total.misses]
    # The default core dispatches 6 and retires 4 or 5, by version.
    widths: [5]
    stack: {retiring: "{slot} instructions"}
    penalties:
      # No wrong path is fetched: fetch waits until the branch has passed the pipeline and has its operands.
      branch_mispredicts: 20 branch.mispredictions
      instruction_cache: [l1i.miss_cycles, 15 l1i.load.misses]
      instruction_tlb: [itlb.miss_cycles, 8 itlb.total.misses]
      memory_bound: [l1d.miss_cycles, 10 l1d.load.misses + 20 l2c.load.misses + 150 llc.load.misses]
      data_tlb: [dtlb.miss_cycles, 8 dtlb.total.misses + 100 stlb.total.misses]
