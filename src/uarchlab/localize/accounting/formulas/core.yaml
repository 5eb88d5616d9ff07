# The built-in out-of-order core has an exact account, in built_in_core.py.
advice: it lacks the built-in simulator's fetch.* and rename.* counters; keep every column that `simulate` writes
