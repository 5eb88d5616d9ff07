"""The reader of `perf stat` output."""
