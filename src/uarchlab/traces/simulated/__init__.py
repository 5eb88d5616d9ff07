"""Datasets from the built-in simulator."""
