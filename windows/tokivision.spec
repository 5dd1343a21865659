# PyInstaller's recipe. build.py runs it in a folder that has Python, the packages and start.py.

from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

analysis = Analysis(
    ["start.py"],
    datas=collect_data_files("tokivision"),
    hiddenimports=collect_submodules("tokivision"),
    # The HEIC decoder's wheel is under the GPL. The others are imported by code that is never run.
    excludes=["pillow_heif", "markdown_it", "pygments", "setuptools", "sqlite3"],
)
# Tcl's time zones and translations are hundreds of files, and slow the unpacking.
unused = ("tzdata", "msgs")
analysis.datas = [
    (name, *rest)
    for name, *rest in analysis.datas
    if not (name.startswith(("_tcl_data", "_tk_data")) and Path(name).parts[1] in unused)
]
# numpy loads its DLLs from numpy.libs, but PyInstaller may put a second copy at the top.
analysis.binaries = [
    (name, source, kind)
    for name, source, kind in analysis.binaries
    if "numpy.libs" in name or "numpy.libs" not in source
]

program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    name="tokivision",
    icon="icon-512.png",
    exclude_binaries=True,
    upx=False,
)
COLLECT(program, analysis.binaries, analysis.datas, name="tokivision", upx=False)

# licences.py finds whose each of these files is. A namespace package has no file.
entries = analysis.pure + analysis.scripts + analysis.binaries + analysis.datas
sources = {Path(source).absolute() for _name, source, _kind in entries if source not in (None, "-")}
ours = {Path("start.py").absolute(), Path(workpath, "base_library.zip")}
lines = (source.relative_to(Path.cwd()).as_posix() for source in sources - ours)
Path("bundled.txt").write_text("\n".join(sorted(lines)), "utf-8")
