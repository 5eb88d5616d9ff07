"""The parts of our own method, `methods/stalls.py`. docs/stalls.md explains how they fit together.

Some constants are set by hand, and the ranking hardly depends on them: with any one halved or doubled, the mean
reciprocal rank on the built-in core's validation architectures stays within 0.005 of 0.982
(`benchmarks/localizer_studies.py constants`).
"""
