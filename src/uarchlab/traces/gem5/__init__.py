"""The reader of gem5's `stats.txt`."""
