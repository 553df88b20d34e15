"""Onceward beside its peers. Run `scripts/benchmark`."""
