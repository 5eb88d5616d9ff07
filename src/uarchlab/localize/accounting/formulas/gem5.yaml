# gem5's in-order CPUs count no stalls, but their caches time the misses. The O3 CPU's account is in gem5_o3.py.
advice: >-
  it has neither the O3 CPU's rename.* and commit.* stats nor those of L1 caches; simulate the O3 CPU, or another one
  with caches, and keep the whole stats.txt
formulas:
  - name: the mispredictions and miss latencies of gem5's Minor CPU
    assumes: a width of {width}, 6 cycles for a misprediction, and that misses stall the core while cycles are left
    needs: [fetch2.*nstructions, dcache.demandAccesses::total]
    # The default of executeIssueLimit and executeCommitLimit.
    width: 2
    stack:
      retiring: &operations [commitStats0.numOps, instructions]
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

  # The simple CPUs do one thing at a time, and guess nothing.
  - name: the cache accesses of gem5's simple CPUs
    assumes: one operation a cycle, and that each cache hit takes one cycle more
    needs: [icache.demandAccesses::total, dcache.demandAccesses::total]
    width: 1
    stack:
      retiring: *operations
    penalties:
      instruction_cache: *instruction_misses
      memory_bound:
        - dcache.demandMissLatency::total in ticks + dcache.demandHits::total
        - ruby.RequestType.LD.latency_hist_seqr::sum + ruby.RequestType.ST.latency_hist_seqr::sum
        - 20 dcache.demandMisses::total + 80 l2.demandMisses::total + dcache.demandHits::total
      fetch_latency: icache.demandHits::total
