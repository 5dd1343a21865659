"""The tesseract program: finding it, and having it read many lines in one run."""

import locale
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from subprocess import SubprocessError

import numpy as np

from ...errors import UnavailableError
from ...i18n import N_, _
from ..arrays import Array

SETTING = "TOKIVISION_TESSERACT"
_INSTALL = {
    "win32": "winget install UB-Mannheim.TesseractOCR",
    "darwin": "brew install tesseract",
}
_ON_LINUX = N_("sudo apt install tesseract-ocr (or your distribution's tesseract package)")
# Windows' installer does not add its folder to PATH. The second is its choice for a single user.
_WINDOWS_FOLDERS = (("PROGRAMFILES", "Tesseract-OCR"), ("LOCALAPPDATA", "Programs/Tesseract-OCR"))
# One block of text, known to be dark on light.
_OPTIONS = "--psm 6 -c tessedit_do_invert=0"
# The fullest sheet takes about two seconds.
_TIMEOUT_SECONDS = 60


def find_program() -> str:
    # Explorer's "Copy as path" adds the quotes.
    if setting := os.environ.get(SETTING, "").strip().strip('"'):
        path = Path(setting).expanduser()
        if program := shutil.which("tesseract", path=path) or shutil.which(str(path)):
            return program
        raise UnavailableError(
            "TOKIVISION_TESSERACT is set to {setting}, which is not the tesseract program.",
            setting=setting,
        )
    folders = [Path(os.environ[base], sub) for base, sub in _WINDOWS_FOLDERS if base in os.environ]
    for folder in (None, *folders):
        if program := shutil.which("tesseract", path=folder):
            return program
    raise UnavailableError(
        "This looks like a diagram, and reading one needs the tesseract program. Install it"
        " with: {command}. If it is installed, set TOKIVISION_TESSERACT to its path.",
        command=_INSTALL.get(sys.platform) or _(_ON_LINUX),
    )


def read_lines(lines: Sequence[Array]) -> list[str]:
    """The text of each strip of ink (0 to 1, all of one height), without spaces.

    Tesseract drops and splits lines at will, so a word belongs to the strip at whose height it
    was found, never to the next in turn.
    """
    height = len(lines[0])
    pitch = 2 * height
    sheet = np.zeros((pitch * len(lines), max(line.shape[1] for line in lines) + pitch), np.float32)
    for index, line in enumerate(lines):
        sheet[index * pitch + height // 2 :, height:][:height, : line.shape[1]] = line
    words = _run(np.round(255 - 255 * sheet).astype(np.uint8))
    texts = [""] * len(lines)
    for top, tall, text in zip(words["top"], words["height"], words["text"], strict=True):
        if tall <= pitch:
            texts[(top + tall // 2) // pitch] += text.strip()
    return texts


def _run(sheet: Array) -> dict[str, list]:
    program = find_program()
    import pytesseract

    pytesseract.pytesseract.tesseract_cmd = program
    # Its threads slow a small job, and parallel runs fight over them. pytesseract has no way to
    # pass a variable other than this process's own environment.
    os.environ["OMP_THREAD_LIMIT"] = "1"
    try:
        table = pytesseract.image_to_data(
            sheet, "eng", _OPTIONS, output_type=pytesseract.Output.DICT, timeout=_TIMEOUT_SECONDS
        )
    # pytesseract exits if it cannot parse the program's version.
    except (RuntimeError, OSError, UnicodeDecodeError, SubprocessError, SystemExit) as error:
        cause = " ".join(_cause(error).split())
        raise UnavailableError("{program} failed: {cause}", program=program, cause=cause) from error
    return {"top": [], "height": [], "text": []} | dict(table)


def _cause(error: BaseException) -> str:
    if isinstance(error, UnicodeDecodeError):
        # pytesseract expects UTF-8, and on Windows tesseract complains in the local code page.
        return error.object.decode(locale.getencoding(), "replace")
    return str(getattr(error, "message", None) or error)
