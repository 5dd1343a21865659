"""From a photo of an HP 35s to the text on its display, or to the verdict on its board."""

from dataclasses import replace

from ..parse.boards import parse_rules
from ..solver.frogs import GAP
from ..vision.arrays import Image
from ..vision.lcd.board import Board, find_boards
from ..vision.lcd.read import read_display
from ..vision.lcd.reading import BLANK, DOUBTFUL, Display
from .frogs import decide_board
from .verdicts import BoardInDoubt, DisplayText, NoBoard, PhotoVerdict, Shown


def decide_display_text(image: Image) -> DisplayText:
    display = read_display(image)
    return DisplayText(display.text, display.sure) if display else DisplayText(None)


def decide_calculator_photo(
    image: Image, *, rules: str = "hp35s", hint: bool = False
) -> PhotoVerdict:
    rules = parse_rules(rules)
    display = read_display(image)
    return decide_display(display, rules, hint=hint) if display else NoBoard(Shown.NO_DISPLAY)


def decide_display(display: Display, rules: str = "hp35s", *, hint: bool = False) -> PhotoVerdict:
    if not (boards := find_boards(display)):
        return NoBoard(_shown_instead(display), display.text)
    upper, lower = boards[0], boards[-1]
    rival = _typed(upper) if upper.letters != lower.letters else None
    if rival or not lower.complete:
        return BoardInDoubt(_typed(lower), tuple(lower.doubtful), rival, _corners(lower))
    return replace(decide_board(_typed(upper), rules=rules, hint=hint), cells=_corners(upper))


def _corners(board: Board) -> tuple[tuple[complex, ...], ...]:
    return tuple(tuple(complex(x, y) for x, y in cell.corners.tolist()) for cell in board.cells)


def _shown_instead(display: Display) -> Shown:
    if not display.characters:
        return Shown.BLANK
    lines = [line.strip(DOUBTFUL + BLANK) for line in display.text]
    if any(line.replace(BLANK, "").startswith("CLEAR!") for line in lines):
        return Shown.GAME_WON
    if any(line.startswith("C=") for line in lines):
        return Shown.COUNT_OF_TRIES
    mostly_doubtful = 2 * display.sure_count <= len(display.characters)
    return Shown.ILLEGIBLE if mostly_doubtful else Shown.OTHER_TEXT


def _typed(board: Board) -> str:
    return board.letters.replace("C", GAP)
