"""Redraw the committed pictures and their answers: `python -m samples`."""

import shutil
from pathlib import Path

from . import calculator, clock, figures

if __name__ == "__main__":
    here = Path(__file__).parent
    clock.redraw(here / "clocks")
    calculator.redraw(here / "lcd")
    shutil.copy(here / "clocks" / "clean-10.jpg", here.parent / "web" / "page" / "sample.jpg")
    figures.redraw(here, here.parent / "docs" / "images")
