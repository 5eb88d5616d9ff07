"""The parts of our own method, `methods/stalls.py`. docs/methods.md explains how they fit together."""
