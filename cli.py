"""The command line: parse, call app/, print."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from . import __version__
from .app import play as game
from .app import terminal
from .app.arguments import named_files
from .app.clock import MAX_ORDERS, solve_digits
from .app.clock_account import clock_account
from .app.frogs import OPENING, frogs_account, solve_frogs
from .app.results import ClockResult, FrogsResult, Result
from .errors import BadInputError, TokivisionError
from .solver.frogs import Rules

# What a shell reports for a program stopped by Ctrl-C, and by a closed pipe.
EXIT_INTERRUPTED = 130
EXIT_OUTPUT_CLOSED = 141

# So that a usage error's JSON has the keys of the command that was asked for.
_RESULT_TYPES: dict[str, type[Result]] = {"solve": ClockResult, "frogs": FrogsResult}

# A board may start with its gap, as in -BBBBAAAAh, so nothing in it may pass for an option.
_TAKES_A_BOARD = {"ignore_unknown_options": True, "help_option_names": ["--help"]}

AsJson = Annotated[bool, typer.Option("--json", help="Print one line of JSON and nothing else.")]
AllOrders = Annotated[
    bool, typer.Option("--all", help=f"List every winning order, up to {MAX_ORDERS:,}.")
]
Played = Annotated[
    str, typer.Option(metavar="LABELS", help='Go on from the moves already made, as in "A I".')
]
Labels = Annotated[
    str | None,
    typer.Option(
        metavar="NAMES", help='Name the slots: "abcde", "top,right,...", or "numbers" for 1, 2, 3.'
    ),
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

# Plain help and tracebacks: rich takes longer to import than a clock takes to solve.
app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        terminal.say(f"tokivision {__version__}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def tokivision(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Solve the Final Fantasy XIII-2 clock puzzle, and Leapfrogs on an HP 35s.

    \b
    Examples:
      tokivision solve 2 3 5 4 2 2 4 1 3 2
      tokivision frogs BBBB_AAAA
      tokivision play

    \b
    Exit codes:
      0 solved      2 bad input            4 a device or program is missing
      1 unsolvable  3 not found, or unsure
    """
    if context.invoked_subcommand is None:
        terminal.say(*context.get_help().splitlines())


@app.command(context_settings={"ignore_unknown_options": True})
def solve(
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT", help="The digits, clockwise from the top.")
    ],
    all_orders: AllOrders = False,
    played: Played = "",
    labels: Labels = None,
    explain: Explain = False,
    as_json: AsJson = False,
) -> int:
    """Solve a clock.

    Slots are labelled A, B, C... clockwise from the top.

    \b
    Examples:
      tokivision solve 2 3 5 4 2 2 4 1 3 2
      tokivision solve 2354224132 --played "A I"
      tokivision solve 1,3,3,2,1,3 --explain
    """
    with _errors_reported(ClockResult, as_json=as_json):
        result = solve_digits(
            _typed(inputs), all_orders=all_orders, played=played, labels=labels, explain=explain
        )
    return terminal.report(result, clock_account(result), as_json=as_json)


@app.command(context_settings=_TAKES_A_BOARD)
def frogs(
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT", help="The board: A, B and _ for the gap.")
    ],
    rules: FrogRules = Rules.HP35S,
    hint: Annotated[bool, typer.Option("--hint", help="Give only the next move.")] = False,
    as_json: AsJson = False,
) -> int:
    """Solve Leapfrogs in the fewest moves.

    \b
    Examples:
      tokivision frogs BBBB_AAAA
      tokivision frogs BBCBABAAAh --hint
      tokivision frogs BBB_AAAAA --rules classic
    """
    with _errors_reported(FrogsResult, as_json=as_json):
        result = solve_frogs(_typed(inputs), rules=rules, hint=hint)
    return terminal.report(result, frogs_account(result, hint=hint), as_json=as_json)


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
) -> None:
    """Play Leapfrogs in the terminal.

    Enter the cell of the frog to move, or hint, undo or quit.

    \b
    Examples:
      tokivision play --hex
      tokivision play BB_AA --rules classic
    """
    started = game.new_game(_joined(board or [OPENING]), rules=rules, hex_look=hex_look)
    for line in game.play(started, terminal.typed_lines("> ")):
        terminal.say(line)


def _typed(arguments: Sequence[str]) -> str:
    text = _joined(arguments)
    for name in named_files(arguments):
        cause = "this command takes typed input" if Path(name).exists() else "no such file"
        raise BadInputError(f"{name}: {cause}.")
    return text


def _joined(arguments: Sequence[str]) -> str:
    """Unknown options are let through, so that -3 can be named as a bad digit. Catch real ones."""
    for argument in arguments:
        if argument.startswith("--") and argument[2:].lower().strip("ab-"):
            raise BadInputError(f"No such option: {argument} (see --help)")
    return " ".join(arguments)


@contextmanager
def _errors_reported(
    result_type: type[Result], source: str | None = None, *, as_json: bool
) -> Iterator[None]:
    """The one place where an error becomes a message and an exit code."""
    try:
        yield
    except (TokivisionError, typer.TyperException) as error:
        if isinstance(error, typer.TyperException):
            error = BadInputError(f"{error.format_message()} (see --help)")
        sys.exit(terminal.report(result_type.from_error(error, source), as_json=as_json))


def main() -> None:
    terminal.prepare_streams()
    command = next(iter(sys.argv[1:]), "")
    try:
        with _errors_reported(_RESULT_TYPES.get(command, Result), as_json="--json" in sys.argv):
            sys.exit(app(prog_name="tokivision", standalone_mode=False))
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)
    except terminal.OutputClosedError:
        sys.exit(EXIT_OUTPUT_CLOSED)
