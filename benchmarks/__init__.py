"""Each workload beside its peer: `python -m benchmarks`."""
