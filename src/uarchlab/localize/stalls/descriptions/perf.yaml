# perf stat. docs/descriptions.md explains the keys.
name: perf
identified_by: [branch-misses, cache-misses, "*-load-misses", task-clock, "stalled-cycles-*", "topdown-*"]
mix: [branches]
