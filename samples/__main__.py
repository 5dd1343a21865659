"""Redraw the committed pictures and their answers: `python -m samples`."""

from pathlib import Path

from . import calculator, clock

if __name__ == "__main__":
    clock.redraw(Path(__file__).parent / "clocks")
    calculator.redraw(Path(__file__).parent / "lcd")
