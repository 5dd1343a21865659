"""Right, refused and wrong, for each kind of picture: `python -m benchmarks.accuracy`."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from multiprocessing import get_context

import typer

from . import calculator_cases, clock_cases, following
from .clock_cases import Outcome

VERDICTS = ("right", "refused", "wrong")
# No threshold of a still's reader was chosen on a seed this high.
UNSEEN_SEED = 35_000_000


def print_table(title: str, outcomes: Iterable[Outcome]) -> int:
    """Real, recomposed and rendered pictures are never added together. Returns the wrong ones."""
    kinds: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for kind, condition, verdict in outcomes:
        kinds[kind][condition][verdict] += 1
    print(f"\n{title}\n\n| Pictures | Condition | Right | Refused | Wrong |\n|---|---|--:|--:|--:|")
    for kind, conditions in kinds.items():
        for condition, counts in (
            *conditions.items(),
            ("all", sum(conditions.values(), Counter())),
        ):
            print(f"| {kind} | {condition} | {' | '.join(str(counts[v]) for v in VERDICTS)} |")
    return sum(counts["wrong"] for conditions in kinds.values() for counts in conditions.values())


def main(
    clocks: int = 2000,
    harder_clocks: int = 1300,
    phones: int = 1200,
    marked: int = 2000,
    diagrams: int = 300,
    calculators: int = 1000,
    games: int = 200,
    first_seed: int = UNSEEN_SEED,
    first_game: int = following.UNSEEN_SEED,
) -> None:
    """Read this many renders of each sort, and the pictures in ../shared where it is present."""
    os.environ.update(OMP_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        renders = [
            pool.map(
                partial(clock_cases.rendered, kind=kind),
                range(first_seed, first_seed + number),
                chunksize=8,
            )
            for kind, number in (("everyday", clocks), ("harder", harder_clocks), ("phone", phones))
        ]
        renders += [
            pool.map(
                partial(clock_cases.rendered_with_a_mark, held_out=held_out),
                range(first_seed, first_seed + number),
                chunksize=8,
            )
            for held_out, number in ((False, marked // 5), (True, marked))
        ]
        wrong = print_table("Clocks", chain(clock_cases.photographed(), *renders))
        drawn = pool.map(clock_cases.rendered_diagram, range(first_seed, first_seed + diagrams))
        wrong += print_table("Diagrams", drawn)
    wrong += print_table("Calculators", calculator_cases.outcomes(calculators, first_seed))
    wrong += following.print_table(games, first_game)
    raise typer.Exit(1 if wrong else 0)


if __name__ == "__main__":
    typer.run(main)
