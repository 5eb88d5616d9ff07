"""The general model: `stalls` against a reference, in terms that hold for any workload and any source."""
