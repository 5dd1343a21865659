"""Accuracy and speed, measured. Run each module with `python -m benchmarks.NAME`."""
