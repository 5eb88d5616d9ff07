"""The comparison of two sets of runs, which needs no training."""
