"""Seeded renderers of test pictures, each with its answer."""
