"""Seeded simulations for the demo, tests and benchmarks. No estimator imports from here."""
