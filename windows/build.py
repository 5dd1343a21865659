"""From the checkout to the zip: a Python for Windows, the wheels, PyInstaller, and the licences."""

import shutil
import subprocess
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from .licences import write_licences
from .system import PROJECT, UNDER_WINE, windows_in

# From 3.12 on, Python queries WMI, and Wine 8 crashes on that.
_PYTHON = "3.11"
_PYINSTALLER = "pyinstaller>=6.22,<7"
# Later versions of these need a DLL that Wine 8 does not have.
_FOR_WINE = ("cryptography==42.0.8", "watchfiles==0.21.0")
_HERE = Path(__file__).parent


def build(download: Path, work: Path) -> None:
    """`work` is an empty folder."""
    python, packages = work / "python", work / "packages"
    print("Installing Python and the packages...", flush=True)
    _install_python(python)
    _install_packages(packages, work)

    print("Running PyInstaller...", flush=True)
    for file in (_HERE / "start.py", _HERE / "tokivision.spec", PROJECT / "web/site/icon-512.png"):
        shutil.copy(file, work)
    with windows_in(work, [python, python / "Library/bin"]) as windows:
        arguments = "-m", "PyInstaller", "--noconfirm", "tokivision.spec"
        windows.run(python / "python.exe", *arguments, PYTHONPATH=packages.name)

    app = work / "dist/tokivision"
    bundled = [work / line for line in (work / "bundled.txt").read_text("utf-8").splitlines()]
    write_licences(app / "licences", bundled, python, packages)
    shutil.copy(_HERE / "README.txt", app)
    # Windows always uses its own C runtime. Wine 8 needs Microsoft's, and looks for it only here.
    if (runtime := app / "_internal/ucrtbase.dll").exists():
        runtime.rename(app / runtime.name)
    _write_zip(app, download)
    print(f"Wrote {download} ({download.stat().st_size / 1e6:.1f} MB).", flush=True)


def _install_python(folder: Path) -> None:
    """It is conda-forge's, which can be unpacked on any system, and lists each file's licence."""
    create = "micromamba", "create", "--yes", "--quiet", "--prefix", folder
    source = "--platform", "win-64", "--channel", "conda-forge"
    subprocess.run([*create, *source, f"python={_PYTHON}"], check=True)


def _install_packages(folder: Path, work: Path) -> None:
    # The wheel is made from a source archive, so no file of an earlier build can get into it.
    subprocess.run(["uv", "build", "--quiet", "--out-dir", work / "wheel", PROJECT], check=True)
    [wheel] = (work / "wheel").glob("*.whl")
    (work / "overrides.txt").write_text("\n".join(_FOR_WINE if UNDER_WINE else ()))
    install = "uv", "pip", "install", "--quiet", "--target", folder, "--only-binary", ":all:"
    system = "--python-platform", "x86_64-pc-windows-msvc", "--python-version", _PYTHON
    wanted = "--overrides", "overrides.txt", wheel, _PYINSTALLER
    subprocess.run([*install, *system, *wanted], cwd=work, check=True)


def _write_zip(app: Path, download: Path) -> None:
    download.parent.mkdir(parents=True, exist_ok=True)
    with ZipFile(download, "w", ZIP_DEFLATED, compresslevel=9, strict_timestamps=False) as archive:
        for file in sorted(app.rglob("*")):
            archive.write(file, file.relative_to(app.parent))
