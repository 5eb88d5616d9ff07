"""The readers of the files that simulators keep their configuration in."""
