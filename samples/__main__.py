"""Redraw the committed pictures and their answers: `python -m samples`."""

from pathlib import Path

from . import calculator, clock, figures

if __name__ == "__main__":
    here = Path(__file__).parent
    clock.redraw(here / "clocks")
    calculator.redraw(here / "lcd")
    figures.redraw(here / "clocks" / "clean-10.jpg", here.parent / "docs" / "images")
