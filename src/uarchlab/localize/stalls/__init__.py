"""The parts of our own method, `methods/stalls.py`. docs/stalls.md explains how they fit together."""
