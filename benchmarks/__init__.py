"""Timings of the running product. docs/performance.md holds the figures and says how to add a benchmark."""
