"""The licence of everything in the download. A file of unknown origin stops the build."""

import json
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import PackageMetadata, distributions
from pathlib import Path

_LICENCE_NAME = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_CODE_SUFFIXES = (".py", ".pyc", ".pyi")
_HEADING = """\
tokivision.exe holds the software below, unchanged. Each has a folder here with its licence, and
with the licences of the libraries that it includes in turn.

Those under the LGPL, such as FFmpeg, are separate DLLs in the folder _internal, and you may replace
them with builds of your own. The addresses below lead to their source code.

"""


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    address: str
    files: frozenset[str]
    licences: tuple[Path, ...]


def write_licences(folder: Path, bundled: Iterable[Path], python: Path, wheels: Path) -> None:
    """`python` is a conda environment, and `wheels` the folder that wheels were installed in."""
    wanted = _folded(bundled)
    packages = [*_conda_packages(python), *_wheels(wheels)]
    used = sorted((each for each in packages if each.files & wanted), key=lambda each: each.name)
    if unknown := wanted.difference(*(package.files for package in used)):
        sys.exit("No package owns these files:\n" + "\n".join(sorted(unknown)))
    if bare := [package.name for package in used if not package.licences]:
        sys.exit(f"These packages come with no licence: {', '.join(bare)}.")
    for package in used:
        _copy_licences(package, folder / package.name)
    rows = "".join(f"{each.name} {each.version}  {each.address}".strip() + "\n" for each in used)
    (folder / "README.txt").write_text(_HEADING + rows, "utf-8", newline="\r\n")


def _folded(paths: Iterable[Path]) -> frozenset[str]:
    """A program may ask for a DLL in any case."""
    return frozenset(str(path).casefold() for path in paths)


def _copy_licences(package: Package, folder: Path) -> None:
    """They go side by side, since Windows cannot unpack a long path."""
    folder.mkdir(parents=True)
    for number, file in enumerate({file.read_bytes(): file for file in package.licences}.values()):
        name = f"{file.parent.name}-{number}-" if (folder / file.name).exists() else ""
        shutil.copyfile(file, folder / f"{name}{file.name}")


def _conda_packages(prefix: Path) -> Iterator[Package]:
    for listing in prefix.glob("conda-meta/*.json"):
        record = json.loads(listing.read_text("utf-8"))
        info = Path(record["extracted_package_dir"], "info")
        yield Package(
            record["name"],
            record["version"],
            json.loads((info / "about.json").read_text("utf-8")).get("home", ""),
            _folded(prefix / name for name in record["files"]),
            tuple(sorted(file for file in info.glob("licenses/**/*") if file.is_file())),
        )


def _wheels(folder: Path) -> Iterator[Package]:
    for wheel in distributions(path=[str(folder)]):
        files = sorted(folder / file for file in wheel.files or ())
        links = [*wheel.metadata.get_all("Home-page", []), *_source_first(wheel.metadata)]
        yield Package(
            wheel.name.lower(),
            wheel.version,
            links[0].split()[-1] if links else "",
            _folded(files),
            tuple(file for file in files if _is_licence(file.relative_to(folder))),
        )


def _source_first(metadata: PackageMetadata) -> list[str]:
    """Each link is a label, a comma and an address."""
    links = metadata.get_all("Project-URL", [])
    return sorted(links, key=lambda link: not re.match("source|repo|code|git|home", link.lower()))


def _is_licence(path: Path) -> bool:
    return bool(_LICENCE_NAME.search(path.as_posix())) and path.suffix not in _CODE_SUFFIXES
