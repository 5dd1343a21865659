"""What tests share: outside pictures and programs, and a way to run the command."""

import base64
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "samples"
SHARED = ROOT.parent / "shared"
COMMAND = [sys.executable, "-m", "tokivision"]

# A tiny test picture, stored on its side as an iPhone does.
HEIC = base64.b64decode(
    "AAAAHGZ0eXBoZWljAAAAAG1pZjFoZWljbWlhZgAAAaFtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAA"
    "AAAAAAAAADRpbG9jAAAAAERAAAIAAQAAAAABxQABAAAAAAAAAIEAAgAAAAACRgABAAAAAAAAACQAAAA4aWluZgAAAAAA"
    "AgAAABVpbmZlAgAAAAABAABodmMxAAAAABVpbmZlAgAAAQACAABFeGlmAAAAAA5waXRtAAAAAAABAAAA4GlwcnAAAADA"
    "aXBjbwAAAHhodmNDAQNwAAAAkAAAAAAAHvAA/P34+AAADwNgAAEAGEABDAH//wNwAAADAJAAAAMAAAMAHroCQGEAAQAr"
    "QgEBA3AAAAMAkAAAAwAAAwAeoCCBhZbqSSmubgIaDAgAAAMAyAAAAwAIQGIAAQAHRAHBcrAiQAAAABNjb2xybmNseAAB"
    "AA0ABoAAAAAUaXNwZQAAAAAAAABAAAAAYAAAABBwaXhpAAAAAAMICAgAAAAJaXJvdAMAAAAYaXBtYQAAAAAAAAABAAEF"
    "gQIDBIUAAAAaaXJlZgAAAAAAAAAOY2RzYwACAAEAAQAAAK1tZGF0AAAAfSgBrxOAeNZTVEfUNT+b/6kEB/566GJ/9Z5U"
    "fm0jF+jPccpITx//KVvxwJHv7Az9D+vOjh+p3fBnZWyAEsDFIWpGkBE4n1qFl/cAuUq7/XikTxgW/Ch9Y1gP+gKLNMYX"
    "QC+NQxKwK2ZA0AJk1F/TDw8zpTDTaob8kmfhNLuAAAAABkV4aWYAAE1NACoAAAAIAAEBEgADAAAAAQAGAAAAAAAA"
)

needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="the third-party pictures in ../shared are absent"
)


def needs_program(name):
    return pytest.mark.skipif(not shutil.which(name), reason=f"{name} is not installed")


def needs_japanese_font(test):
    from tokivision.draw.lettering import can_draw

    return pytest.mark.skipif(not can_draw("時計"), reason="no Japanese font is installed")(test)


def run(*arguments, stdin=b"", env=None):
    """Run the real command in the current folder; stdout and stderr come back as text."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=os.environ | (env or {}),
        timeout=120,
    )
    stdout, stderr = (data.decode().replace("\r\n", "\n") for data in (done.stdout, done.stderr))
    assert "Traceback" not in stderr, stderr
    return subprocess.CompletedProcess(done.args, done.returncode, stdout, stderr)
