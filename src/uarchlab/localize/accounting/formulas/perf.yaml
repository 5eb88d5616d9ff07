advice: record the top-down events
formulas:
  - name: perf's generic events
    needs: [cycles]
    width: 4
    stack: {retiring: instructions}
    penalties:
      branch_mispredicts: 15 branch-misses
      instruction_cache: 10 L1-icache-load-misses
      instruction_tlb: 30 iTLB-load-misses
      memory_bound: [100 LLC-load-misses + 5 L1-dcache-load-misses, 100 cache-misses + 5 L1-dcache-load-misses, 10 L1-dcache-load-misses]
      data_tlb: 30 dTLB-load-misses
