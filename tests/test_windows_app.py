"""What tokivision.exe does beyond the command, and the rule for its licences.

`.ci/windows-app` tries the built program itself.
"""

import json
import shutil
import sys
from pathlib import Path

import pytest

from support import ROOT
from tokivision.commands import output
from tokivision.commands.serve import command as serve_command
from tokivision.commands.watch import command as watch_command
from windows import licences, start


@pytest.fixture
def exe(monkeypatch):
    """Runs it, and gives its exit code and whether it waited for Enter."""

    def run(*arguments, own_window=True):
        waits = []
        monkeypatch.setattr(sys, "argv", ["tokivision.exe", *arguments])
        monkeypatch.setattr(start, "has_own_window", lambda: own_window)
        monkeypatch.setattr("builtins.input", lambda: waits.append(True))
        # The command narrows its list of commands, as it runs only once in a process.
        monkeypatch.setattr(start.cli.app, "registered_commands", commands)
        return start.main(), bool(waits)

    commands = start.cli.app.registered_commands
    monkeypatch.setattr(start.terminal, "prepare_streams", lambda: None)
    monkeypatch.setattr(start.cli.gc, "set_threshold", lambda objects: None)
    return run


def test_a_double_click_opens_the_page_for_this_computer_only(exe, monkeypatch, capsys):
    served = []
    monkeypatch.setattr(serve_command, "serve", lambda port, **options: served.append(options))
    assert exe() == (0, False)
    assert served == [{"open_browser": True, "lan": False}]
    assert "Keep this window open" in capsys.readouterr().err


def test_a_dropped_screenshot_is_shown_solved_and_leaves_no_file_beside_it(exe, monkeypatch):
    shown = []
    monkeypatch.setattr(output, "open_in_viewer", lambda path: not shown.append(path))
    shot = Path(shutil.copy(ROOT / "samples/clocks/clean-05.jpg", "my shot.jpg"))
    assert exe(str(shot.absolute())) == (0, True)
    assert [(path.name, path.is_file()) for path in shown] == [("my shot.solved.jpg", True)]
    assert list(Path().iterdir()) == [shot]
    shutil.rmtree(shown.pop().parent)

    assert exe(shot.name, own_window=False) == (0, False)
    assert (shown, Path("my shot.solved.jpg").is_file()) == ([], True)


@pytest.mark.parametrize("name", ["game.MP4", "."])
def test_a_dropped_video_or_folder_is_watched(exe, monkeypatch, name):
    watched = []
    Path("game.MP4").touch()
    monkeypatch.setattr(watch_command, "watch", lambda source, **options: watched.append(source))
    exe(name)
    assert watched == [name]


@pytest.mark.parametrize("own_window", [True, False])
def test_an_error_waits_to_be_read_only_in_a_window_that_would_close(exe, capsys, own_window):
    Path("notes.png").write_text("no picture")
    for arguments in (["notes.png"], ["solve", "absent.png"]):
        assert exe(*arguments, own_window=own_window) == (2, own_window)
        assert arguments[-1] in capsys.readouterr().err
    assert exe("solve", "221132", own_window=own_window) == (0, False)


def test_a_crash_waits_to_be_read_and_ctrl_c_does_not(exe, monkeypatch, capsys):
    def serve(port, **options):
        raise errors.pop()

    errors = [KeyboardInterrupt(), RuntimeError("a bug")]
    monkeypatch.setattr(serve_command, "serve", serve)
    assert exe() == (1, True)
    assert "RuntimeError: a bug" in capsys.readouterr().err
    assert exe() == (130, False)


def write(name, text=""):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def install_wheel(name, *files):
    metadata = f"Name: {name}\nVersion: 1.0\nProject-URL: Source, https://{name}.example\n"
    write(f"wheels/{name}-1.0.dist-info/METADATA", metadata)
    write(f"wheels/{name}-1.0.dist-info/RECORD", "".join(f"{file},,\n" for file in files))
    for file in files:
        write(f"wheels/{file}", file)


def licences_for(*bundled):
    record = {"name": "zlib", "version": "1.3", "files": ["z.dll"], "extracted_package_dir": "z"}
    write("python/conda-meta/zlib.json", json.dumps(record))
    write("z/info/about.json", '{"home": "https://zlib.example"}')
    write("z/info/licenses/LICENSE", "zlib's")
    install_wheel("used", "used/a.py", "used/license.py", "used/LICENSE", "used/inner/LICENSE")
    install_wheel("unused", "unused/a.py", "unused/LICENSE")
    install_wheel("bare", "bare.py")
    licences.write_licences(Path("out"), map(Path, bundled), Path("python"), Path("wheels"))


def test_every_licence_of_every_bundled_package_is_included():
    licences_for("python/z.dll", "wheels/used/a.py")
    texts = {file.read_text() for file in Path("out").glob("*/*")}
    assert texts == {"zlib's", "used/LICENSE", "used/inner/LICENSE"}
    listing = Path("out/README.txt").read_text().splitlines()[-2:]
    assert listing == ["used 1.0  https://used.example", "zlib 1.3  https://zlib.example"]


@pytest.mark.parametrize(
    ("file", "named"), [("wine/stray.dll", "stray.dll"), ("wheels/bare.py", "no licence: bare")]
)
def test_a_file_with_no_known_licence_stops_the_build(file, named):
    with pytest.raises(SystemExit, match=named):
        licences_for("python/z.dll", file)
