"""Running a Windows program: directly on Windows, and under Wine anywhere else."""

import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

UNDER_WINE = sys.platform != "win32"
PROJECT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Windows:
    folder: Path
    """Programs start in it."""
    environment: Mapping[str, str]

    def start(self, program: Path, *arguments: str, **variables: str) -> subprocess.Popen[str]:
        """Both of its outputs come through one pipe. Under Wine, Python needs pipes to start."""
        return subprocess.Popen(
            [*(["wine"] if UNDER_WINE else []), program, *arguments],
            cwd=self.folder,
            env={**self.environment, **variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, program: Path, *arguments: str, exit_code: int = 0, **variables: str) -> str:
        """What it printed. Any other exit code ends the build."""
        process = self.start(program, *arguments, **variables)
        output = process.communicate()[0]
        if process.returncode != exit_code:
            command = " ".join([program.name, *arguments])
            sys.exit(f"{output}\n`{command}` ended with code {process.returncode}.")
        return output


@contextmanager
def windows_in(folder: Path, path: Sequence[Path] = ()) -> Iterator[Windows]:
    """A system on which no Python is to be found, and DLLs only in the folders of `path`."""
    environment = {name: text for name, text in os.environ.items() if not name.startswith("PYTHON")}
    if not UNDER_WINE:
        system = Path(os.environ["SYSTEMROOT"], "System32")
        yield Windows(folder, environment | {"PATH": ";".join(map(str, [*path, system]))})
        return
    environment |= {
        "WINEPREFIX": str(folder / "wine"),
        "WINEPATH": ";".join(f"Z:{each}".replace("/", "\\") for each in path),
        "WINEDEBUG": "-all",
        # Wine offers neither Mono nor Gecko, adds nothing to the desktop's menus, and opens no
        # debugger. Microsoft's C runtime comes before Wine 8's, which lacks what numpy needs.
        "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d;ucrtbase=n,b",
        # Wine translates file names by the locale.
        "LC_ALL": "C.UTF-8",
        "DISPLAY": "",
    }
    quietly = {"env": environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    (folder / "wine").mkdir(exist_ok=True)
    # Wine's services would otherwise start with a program, and hold its pipe open after it ends.
    subprocess.run(["wineserver", "--persistent"], check=True, **quietly)
    try:
        subprocess.run(["wine", "winecfg", "-v", "win10"], check=True, **quietly)
        yield Windows(folder, environment)
    finally:
        # This ends only the programs of this folder's Wine.
        subprocess.run(["wineserver", "--kill"], check=False, **quietly)
