"""Measures how well a model uses a set of tools."""
