"""Real services and real installations on loopback, for tests, benchmarks and `make cluster`."""
