# gem5's in-order CPUs count no stalls, but their caches time the misses. The O3 CPU's account is in gem5_o3.py.
advice: >-
  it has neither the O3 CPU's rename.* and commit.* stats nor the miss latencies of L1 caches, which the atomic CPU
  does not model. Simulate the O3 CPU, or the Minor or timing CPU with caches, and keep the whole stats.txt
formulas:
  - name: the mispredictions and miss latencies of gem5's Minor CPU
    assumes: a width of {width}, 6 cycles for a misprediction, and that misses stall the core while cycles are left
    needs: [cpu.tickCycles, dcache.demandAccesses::total]
    # The default of executeIssueLimit and executeCommitLimit.
    widths: [2]
    stack:
      retiring: ["{slot} commitStats0.numOps", "{slot} instructions"]
    penalties:
      # From execute back through the four stages, and a hit in the instruction cache.
      branch_mispredicts: [6 branchPred.condIncorrect, 6 branchPred.mispredicted_0::total]
      instruction_cache: &instruction_misses
        - icache.demandMissLatency::total in ticks
        - ruby.RequestType.IFETCH.miss_latency_hist_seqr::sum
        - 20 icache.demandMisses::total
      memory_bound:
        - dcache.demandMshrMissLatency::total in ticks
        - ruby.RequestType.LD.miss_latency_hist_seqr::sum
        - 20 dcache.demandMshrMisses::total + 80 l2.demandMisses::total

  # It does one thing at a time and guesses nothing, so a cycle that is left was spent fetching.
  - name: the cache accesses of gem5's timing CPU
    assumes: one operation a cycle, and that a hit in the data cache takes one cycle more
    needs: [dcache.demandAccesses::total, "*missLatency*"]
    remainder: frontend_bound
    stack:
      retiring: [commitStats0.numOps, instructions]
    penalties:
      instruction_cache: *instruction_misses
      memory_bound:
        - dcache.demandMissLatency::total in ticks + dcache.demandHits::total
        - ruby.RequestType.LD.latency_hist_seqr::sum + ruby.RequestType.ST.latency_hist_seqr::sum
        - 20 dcache.demandMisses::total + 80 l2.demandMisses::total + dcache.demandHits::total
