"""`python -m windows FILE.zip` builds the download and tries it, on Windows or under Wine."""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from .build import build
from .trial import try_download


def main() -> None:
    parser = argparse.ArgumentParser(prog="windows", description=__doc__)
    parser.add_argument("zip", type=Path, metavar="FILE.zip")
    parser.add_argument("--try-only", action="store_true", help="try a zip that is already built")
    arguments = parser.parse_args()
    download: Path = arguments.zip.absolute()
    if download.suffix.lower() != ".zip":
        parser.error("the name must end in .zip")
    if not arguments.try_only:
        if missing := [name for name in ("micromamba", "uv") if not shutil.which(name)]:
            sys.exit(f"Install {' and '.join(missing)} first.")
        with TemporaryDirectory(ignore_cleanup_errors=True) as work:
            build(download, Path(work))
    with TemporaryDirectory(ignore_cleanup_errors=True) as work:
        try_download(download, Path(work))


main()
