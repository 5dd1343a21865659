"""Imports point down only, as docs/maintainers/architecture.md says."""

import ast
import sys
from importlib.util import resolve_name

import pytest

from support import ROOT

# Each may import those after it.
LAYERS = [
    "cli",
    "commands",
    "web",
    "api",
    "sources",
    "report",
    "draw",
    "text",
    "game",
    "parse",
    "vision",
    "solver",
    "errors",
    "i18n",
]
SEARCHES = {
    "all_orders",
    "first_order",
    "shortest_order",
    "winning_next",
    "fewest_moves",
    "deductions",
}
PAINTERS = {"draw.animation", "draw.annotation", "draw.raster", "draw.lettering", "draw.stages"}
FILES = [path for top in LAYERS for path in [*ROOT.glob(f"{top}.py"), *ROOT.glob(f"{top}/**/*.py")]]
MODULES = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in FILES}


def layer_of(name):
    return name.partition(".")[0]


def nodes(module):
    return ast.walk(ast.parse(MODULES[module].read_text("utf-8")))


def imported_by(module):
    """Full names, with the project's own starting from `tokivision.`."""
    package = f"tokivision.{module}".rpartition(".")[0]
    for node in nodes(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{source}.{alias.name}" for alias in node.names)


def test_imports_point_down():
    edges = {
        (module, name.removeprefix("tokivision."))
        for module in MODULES
        for name in imported_by(module)
        if name.startswith("tokivision.") and name != "tokivision.__version__"
    }
    assert len(edges) > 300
    depth = lambda name: LAYERS.index(layer_of(name))  # noqa: E731
    assert [(module, name) for module, name in edges if depth(name) < depth(module)] == []


@pytest.mark.parametrize("layer", ["solver", "draw", "parse", "text"])
def test_it_needs_no_other_package(layer):
    modules = [each for each in MODULES if layer_of(each) == layer and each not in PAINTERS]
    packages = {name.partition(".")[0] for module in modules for name in imported_by(module)}
    assert packages - sys.stdlib_module_names <= {"tokivision"}
    assert len(modules) > 3


def test_only_the_game_calls_the_searches():
    def calls_a_search(module):
        called = (node.func for node in nodes(module) if isinstance(node, ast.Call))
        return any(getattr(each, "attr", getattr(each, "id", "")) in SEARCHES for each in called)

    assert {layer_of(module) for module in MODULES if calls_a_search(module)} == {
        "game",
        "solver",
    }
