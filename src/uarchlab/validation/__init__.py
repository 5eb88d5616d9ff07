"""Checks on traces and labels, run by Great Expectations before any training."""
