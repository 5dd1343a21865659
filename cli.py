"""The command line: parse, call, print."""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from . import __version__
from .commands import terminal
from .commands.arguments import ANY_PUZZLE, inputs_of, joined, with_a_command
from .commands.output import Destination, failure
from .commands.patterns import expanded_for_windows
from .errors import BadInputError, TokivisionError
from .game.clock import MAX_ORDERS, ClockOptions
from .i18n import speaking
from .parse.boards import OPENING
from .parse.corrections import Corrections, parse_settings
from .parse.styles import Format, PictureOptions, Style, Theme, parse_language
from .solver.frogs import Rules

# What a shell reports for a program stopped by Ctrl-C, and by a closed pipe.
EXIT_INTERRUPTED = 130
EXIT_OUTPUT_CLOSED = 141
# Python's own threshold is 700 objects, and starting a command makes about 50,000.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000

# A board may start with its gap, as in -BBBBAAAAh, so nothing in it may pass for an option.
_TAKES_A_BOARD = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


def _speak(context: typer.Context, tag: str | None) -> None:
    """Before a command's name, --lang sets the default. After it, it overrides that."""
    if tag or not context.parent:
        context.with_resource(speaking(parse_language(tag) if tag else terminal.system_language()))


Lang = Annotated[
    str | None,
    typer.Option(
        metavar="CODE", callback=_speak, is_eager=True, help="en or ja, if not the system's."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one line of JSON and nothing else.")]
AllOrders = Annotated[
    bool, typer.Option("--all", help=f"List every winning order, up to {MAX_ORDERS:,}.")
]
Played = Annotated[
    str, typer.Option(metavar="LABELS", help='Go on from the moves already made, as in "A I".')
]
_NAMING = 'Name the discs: "abcde", "top,right,...", or "numbers" for 1, 2, 3.'
Labels = Annotated[
    str | None,
    typer.Option(
        metavar="NAMES", help=f"""{_NAMING} With "none", a picture shows only the steps' numbers."""
    ),
]
Shortest = Annotated[
    bool, typer.Option("--shortest", help="Give the winning order with the least walking.")
]
PictureStyle = Annotated[
    Style,
    typer.Option(
        case_sensitive=False,
        help="full: tags, arrows and the digits as read. steps: only the tags."
        " diagram: a clean drawing. animated: a GIF or WebP, with a frame for each step.",
    ),
]
PictureTheme = Annotated[
    Theme,
    typer.Option(case_sensitive=False, help="The colours of a diagram, or of a picture's strip."),
]
Crop = Annotated[
    bool | None,
    typer.Option(
        "--crop/--no-crop",
        help="Keep only the puzzle, or the whole picture. With neither, a picture is cropped if"
        " the puzzle is a small part of it.",
    ),
]
PictureFormat = Annotated[
    Format | None,
    typer.Option("--format", case_sensitive=False, help="The kind of file, if not the input's."),
]
Force = Annotated[
    bool, typer.Option("--force", help="Replace a file that tokivision did not write.")
]
Explain = Annotated[bool, typer.Option("--explain", help="Show how to work it out by hand.")]
FrogRules = Annotated[
    Rules,
    typer.Option(
        case_sensitive=False,
        help="hp35s: a frog goes either way and jumps any frog."
        " classic: forward only, and over the other kind only.",
    ),
]
Out = Annotated[
    str | None,
    typer.Option(
        metavar="PATH",
        help="Write the picture to this file or folder."
        " NAME.gif is an animation, and NAME.svg a drawing.",
    ),
]
NoImage = Annotated[bool, typer.Option("--no-image", help="Write no annotated picture.")]
Show = Annotated[bool, typer.Option("--show", help="Open the annotated picture.")]
Clipboard = Annotated[bool, typer.Option("--clipboard", help="Read the picture on the clipboard.")]
Port = Annotated[
    int | None,
    typer.Option(metavar="N", min=0, max=65535, help="The port to listen on; 0 for any."),
]
NoOpen = Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")]
Lan = Annotated[
    bool, typer.Option("--lan", help="Let a phone on the home network in, by a QR code.")
]

# Plain help and tracebacks: rich takes longer to import than a clock takes to solve.
app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def tokivision(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
    lang: Lang = None,
) -> None:
    """Solve the Final Fantasy XIII-2 clock puzzle, and Leapfrogs on an HP 35s.

    \b
    Examples:
      tokivision screenshot.png --show
      tokivision 2 3 5 4 2 2 4 1 3 2
      tokivision watch
      tokivision serve --lan
      tokivision frogs photo.jpg

    \b
    Exit codes:
      0 solved      2 bad input            4 a device or program is missing
      1 unsolvable  3 not found, or unsure
    """
    if version:
        terminal.say(f"tokivision {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        terminal.say(*context.get_help().splitlines())


@app.command(context_settings={"ignore_unknown_options": True})
def solve(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="INPUT",
            help="A picture, - for one on standard input, or the digits clockwise from the top.",
        ),
    ] = None,
    clipboard: Clipboard = False,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="C=4", help="Correct a disc: C=4, or C=cleared."),
    ] = None,
    count: Annotated[
        int | None, typer.Option(metavar="N", help="The number of discs, if it is in doubt.")
    ] = None,
    as_read: Annotated[
        bool, typer.Option("--as-read", help="Take each doubtful disc's best guess.")
    ] = False,
    shortest: Shortest = False,
    all_orders: AllOrders = False,
    played: Played = "",
    labels: Labels = None,
    explain: Explain = False,
    out: Out = None,
    no_image: NoImage = False,
    show: Show = False,
    style: PictureStyle = Style.FULL,
    theme: PictureTheme = Theme.DARK,
    crop: Crop = None,
    file_format: PictureFormat = None,
    force: Force = False,
    any_puzzle: Annotated[bool, typer.Option(ANY_PUZZLE, hidden=True)] = False,
    debug: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a picture of each stage of reading.")
    ] = None,
    lang: Lang = None,
    as_json: AsJson = False,
) -> int:
    """Solve a clock, from a picture or from its digits.

    The discs are named A, B, C... clockwise from the top. For a picture, the order is also drawn
    on a copy, NAME.solved.EXT, in the current folder.

    \b
    Examples:
      tokivision solve screenshot.png --show
      tokivision solve photo.jpg --set C=4
      tokivision solve shot.png --labels none --out guide.gif
      tokivision solve --clipboard
      tokivision solve 2 3 5 4 2 2 4 1 3 2
      tokivision solve 2354224132 --played "A I"
      tokivision solve 1,3,3,2,1,3 --explain
    """
    from .commands.solve import solve

    return solve(
        inputs_of(inputs, clipboard=clipboard, played=played),
        Corrections(parse_settings(settings or ()), count, as_read=as_read),
        ClockOptions(
            all_orders=all_orders, played=played, labels=labels, explain=explain, shortest=shortest
        ),
        PictureOptions(style, labels, theme, crop, file_format),
        Destination(out, no_image, show, force),
        any_puzzle=any_puzzle,
        debug=debug,
        as_json=as_json,
    )


@app.command(context_settings=_TAKES_A_BOARD)
def frogs(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="INPUT", help="A photo of an HP 35s, or the board: A, B and _ for the gap."
        ),
    ] = None,
    clipboard: Clipboard = False,
    rules: FrogRules = Rules.HP35S,
    hint: Annotated[bool, typer.Option("--hint", help="Give only the next move.")] = False,
    out: Out = None,
    no_image: NoImage = False,
    show: Show = False,
    style: PictureStyle = Style.FULL,
    theme: PictureTheme = Theme.DARK,
    crop: Crop = None,
    file_format: PictureFormat = None,
    force: Force = False,
    lang: Lang = None,
    as_json: AsJson = False,
) -> int:
    """Solve Leapfrogs in the fewest moves.

    \b
    Examples:
      tokivision frogs photo.jpg --show
      tokivision frogs BBBB_AAAA
      tokivision frogs BBCBABAAAh --hint
      tokivision frogs BBB_AAAAA --rules classic
    """
    from .commands.solve import frogs

    given = inputs_of(inputs, clipboard=clipboard)
    pictures = PictureOptions(style, None, theme, crop, file_format)
    destination = Destination(out, no_image, show, force)
    return frogs(given, pictures, destination, rules=rules, hint=hint, as_json=as_json)


@app.command()
def lcd(
    photo: Annotated[str, typer.Argument(metavar="PHOTO", help="A photo of an HP 35s.")],
    lang: Lang = None,
    as_json: AsJson = False,
) -> int:
    """Print the two lines of an HP 35s display.

    \b
    Example:
      tokivision lcd photo.jpg
    """
    from .commands.solve import lcd

    return lcd(photo, as_json=as_json)


@app.command(context_settings=_TAKES_A_BOARD)
def play(
    board: Annotated[
        list[str] | None,
        typer.Argument(metavar="BOARD", help=f"The board to start from, if not {OPENING}."),
    ] = None,
    rules: FrogRules = Rules.HP35S,
    hex_look: Annotated[
        bool, typer.Option("--hex", help="Show the board as the calculator does.")
    ] = False,
    lang: Lang = None,
) -> None:
    """Play Leapfrogs in the terminal.

    Enter the cell of the frog to move, or hint, undo or quit.

    \b
    Examples:
      tokivision play --hex
      tokivision play BB_AA --rules classic
    """
    from .commands.play import play

    typed = terminal.typed_lines("> ")
    for line in play(joined(board or [OPENING]), typed, rules=rules, hex_look=hex_look):
        terminal.say(line)


@app.command()
def watch(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="SOURCE",
            help="A capture device (index, name or path), `screen`, a video, a stream's URL,"
            " `steam`, or a folder of screenshots. With none, the only device.",
        ),
    ] = None,
    no_window: Annotated[bool, typer.Option("--no-window", help="Open no window.")] = False,
    page: Annotated[
        bool,
        typer.Option(
            "--page", help="Also serve a live guide for a phone or a tab, and an overlay for OBS."
        ),
    ] = False,
    port: Port = None,
    no_open: NoOpen = False,
    lan: Lan = False,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the annotated video.")
    ] = None,
    force: Force = False,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="The size to ask a device for: 1280x720.")
    ] = None,
    backend: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The capture driver: dshow, msmf, v4l2, avfoundation."),
    ] = None,
    shortest: Shortest = False,
    labels: Annotated[str | None, typer.Option(metavar="NAMES", help=_NAMING)] = None,
    lang: Lang = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each event as JSON.")] = False,
) -> None:
    """Follow a live game, and show each move.

    Keys, in the window or the terminal: Space steps on, B steps back, R reads the clock again,
    S saves the frame, W saves a report of what went wrong, Q quits.

    \b
    Examples:
      tokivision watch
      tokivision watch "OBS Virtual Camera"
      tokivision watch screen
      tokivision watch steam
      tokivision watch --page --lan
      tokivision watch game.mp4 --no-window --json
    """
    from .commands.watch.command import watch

    watch(
        source,
        window=not no_window,
        page=page,
        port=port,
        lan=lan,
        open_browser=not no_open,
        record=record,
        force=force,
        size=size,
        backend=backend,
        labels=labels,
        shortest=shortest,
        as_json=as_json,
    )


@app.command()
def devices(
    lang: Lang = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each device as JSON.")] = False,
) -> int:
    """List the capture devices by name."""
    from .commands.watch.devices import list_devices

    return list_devices(as_json=as_json)


@app.command()
def batch(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH", help="Pictures, folders, or patterns as *.png.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="For the pictures, results.jsonl and index.html.")
    ],
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Pictures at a time; one for each core.")
    ] = None,
    style: PictureStyle = Style.FULL,
    labels: Labels = None,
    shortest: Shortest = False,
    theme: PictureTheme = Theme.DARK,
    crop: Crop = None,
    file_format: PictureFormat = None,
    force: Annotated[bool, typer.Option("--force", help="Do finished pictures again.")] = False,
    prune: Annotated[
        bool, typer.Option("--prune", help="Remove the copies of pictures not in this run.")
    ] = False,
    lang: Lang = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each result as JSON.")] = False,
) -> int:
    """Annotate many pictures, of clocks and calculators alike.

    A run that was stopped goes on where it left off.

    \b
    Examples:
      tokivision batch samples --out annotated
      tokivision batch "shots/*.png" --out annotated --jobs 2
    """
    from .commands.batch.command import run_batch

    pictures = PictureOptions(style, labels, theme, crop, file_format)
    return run_batch(
        paths,
        out,
        pictures,
        shortest=shortest,
        jobs=jobs,
        force=force,
        prune=prune,
        as_json=as_json,
    )


@app.command()
def serve(port: Port = None, no_open: NoOpen = False, lan: Lan = False, lang: Lang = None) -> None:
    """Open the page, for a camera, a shared screen, a picture or typed digits.

    \b
    Examples:
      tokivision serve
      tokivision serve --lan
    """
    from .commands.serve.command import serve

    serve(port, open_browser=not no_open, lan=lan)


@app.command()
def report(
    source: Annotated[str, typer.Argument(metavar="INPUT", help="A picture or a video.")],
    out: Annotated[str, typer.Option(metavar="FILE.zip", help="The file or folder for it.")] = "",
    digits: Annotated[
        str | None, typer.Option(help="The true digits, clockwise from the top, or the board.")
    ] = None,
    played: Annotated[
        str, typer.Option(metavar="LABELS", help='The moves made in a video, as in "A I".')
    ] = "",
    note: Annotated[str, typer.Option(help="What went wrong.")] = "",
    whole: Annotated[bool, typer.Option("--whole", help="Keep the picture uncropped.")] = False,
    force: Force = False,
    lang: Lang = None,
) -> int:
    """Save a misread picture or game as a report. Nothing is sent.

    \b
    Example:
      tokivision report shot.png --digits "2 3 5 4 2 2 4 1 3 2" --out report.zip
    """
    from .commands.report import report

    return report(source, out, digits=digits, played=played, note=note, whole=whole, force=force)


def _with_a_command(typed: list[str]) -> list[str]:
    commands = {getattr(each.callback, "__name__", ""): each for each in app.registered_commands}
    arguments = with_a_command(typed, commands)
    if arguments and arguments[0] in commands:
        # Typer would first build every command, which takes longer than solving a clock.
        app.registered_commands = [commands[arguments[0]]]
    return arguments


def main() -> None:
    """The one place where an error that ends a command becomes a message and an exit code."""
    # The matrices are tiny, so BLAS threads only spin. Imports make many objects and no garbage,
    # and nothing needs collecting at exit. Together these save a third of a whole `solve`.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    terminal.prepare_streams()
    # Typer is handed the arguments, so it does not take shot[1].jpg for a pattern on Windows.
    typed = expanded_for_windows(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:]
    arguments = _with_a_command(typed)
    try:
        try:
            sys.exit(app(arguments, prog_name="tokivision", standalone_mode=False))
        except typer.TyperException as error:
            raise BadInputError(f"{error.format_message()} (see --help)") from error
    except TokivisionError as error:
        result = failure(next(iter(arguments), ""), error)
        sys.exit(terminal.report(result, as_json="--json" in sys.argv))
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)
    except terminal.OutputClosedError:
        sys.exit(EXIT_OUTPUT_CLOSED)
