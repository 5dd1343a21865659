"""The static site: the page, this project's Python, and the runtimes that run it in a browser."""

import hashlib
import json
import shutil
from pathlib import Path

from . import catalogues, runtimes
from .runtimes import BuildError, Files

_WEB = Path(__file__).resolve().parent
_ROOT = _WEB.parent
_PACKAGES = ("api", "draw", "game", "i18n", "parse", "report", "solver", "text", "vision", "web")
# These need files, devices or outside programs, or are served as they are.
_NOT_PACKED = ("cli.py", "vision/diagram/", "web/site/")
_PACKED = (".py", ".npz", ".po")
_SITE_ONLY_HEAD = "<!-- The static site adds to the head here. -->"
_SERVICE_WORKER = "service-worker.js"
_RUNTIMES = "runtimes"
_STANDARD_LIBRARY = "python_stdlib.zip"


def build(folder: Path) -> None:
    """Write the site. Of what is in the folder, only an earlier build's files are replaced."""
    is_a_build = (folder / "page" / "tokivision.zip").is_file()
    if folder.exists() and any(folder.iterdir()) and not is_a_build:
        raise BuildError(f"{folder} has other files in it. Name a new or an empty folder.")
    files = site_files()
    for stale in ("page", _RUNTIMES):
        shutil.rmtree(folder / stale, ignore_errors=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def site_files() -> Files:
    page, site = _files_in(_WEB / "page"), _files_in(_WEB / "site")
    head = site.pop("head.html").strip()
    service_worker = site.pop(_SERVICE_WORKER)
    python = _our_python() | {name: site.pop(name) for name in ("cv2.py", "bridge.py")}
    page = {name: data for name, data in page.items() if not name.endswith("-backend.js")}
    files = {
        "index.html": page.pop("index.html").replace(_SITE_ONLY_HEAD.encode(), head),
        "licences.txt": _licences(),
        **_under("page", page | site | {"catalogues.js": catalogues.script()}),
        **_python_and_runtimes(python),
    }
    # A browser installs the site afresh when the service worker's text changes.
    listing = {"version": _digest(files), "files": list(files)}
    preamble = f"const BUILD = {json.dumps(listing)};\n"
    return files | {_SERVICE_WORKER: preamble.encode() + service_worker}


def _python_and_runtimes(python: Files) -> Files:
    files = runtimes.pyodide()
    libraries = map(runtimes.needed_from, (files[_STANDARD_LIBRARY], runtimes.numpy()))
    files[_STANDARD_LIBRARY], files["numpy.zip"], ours = runtimes.as_bytecode(*libraries, python)
    files["opencv.js"], files["opencv.wasm"] = runtimes.opencv()
    # The folder is named for what it holds, so a browser can keep it from one build to the next.
    folder = f"{_RUNTIMES}/{_digest(files)}"
    # Modules are imported, and the worker can count only what is fetched.
    fetched = len(ours) + sum(len(files[name]) for name in files if not name.endswith(".mjs"))
    listing = json.dumps({"folder": f"../{folder}/", "bytes": fetched})
    page = {"tokivision.zip": ours, "runtimes.js": f"export default {listing};\n".encode()}
    return _under(folder, files) | _under("page", page)


def _our_python() -> Files:
    files = {path.name: path.read_bytes() for path in sorted(_ROOT.glob("*.py"))}
    for package in _PACKAGES:
        files |= _under(package, _files_in(_ROOT / package))
    packed = {
        name: data
        for name, data in files.items()
        if name.endswith(_PACKED) and not name.startswith(_NOT_PACKED)
    }
    return _under("tokivision", packed)


def _licences() -> bytes:
    texts = {"tokivision": (_ROOT / "LICENSE").read_text("utf-8")} | runtimes.licences()
    return "\n\n".join(f"{'=' * 78}\n{name}\n\n{text}" for name, text in texts.items()).encode()


def _files_in(folder: Path) -> Files:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.parent.name != "__pycache__"
    }


def _under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def _digest(files: Files) -> str:
    return hashlib.sha256(b"".join(files.values())).hexdigest()[:16]
