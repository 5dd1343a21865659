"""The clock's rules written out again, sharing nothing with the solver, and clocks to try."""

from hypothesis import strategies as st


def plain_orders(digits, hands=None):
    """Every winning order, by backtracking with no pruning."""
    count, left = len(digits), sum(digit is not None for digit in digits)

    def extend(order, allowed):
        if len(order) == left:
            yield order
        for slot in dict.fromkeys(allowed):
            if (digit := digits[slot]) is not None and slot not in order:
                yield from extend((*order, slot), [(slot - digit) % count, (slot + digit) % count])

    return list(extend((), range(count) if hands is None else hands))


def wins(digits, order):
    return sorted(order) == list(range(len(digits))) and all(
        (order[at + 1] - slot) % len(digits)
        in (digits[slot] % len(digits), -digits[slot] % len(digits))
        for at, slot in enumerate(order[:-1])
    )


def random_positions(rng, number):
    """Clocks of the game's sizes as (digits, hands). A third are in mid-game."""
    for _ in range(number):
        count = rng.randint(4, 13)
        digits = [rng.randint(1, rng.choice([2, count // 2])) for _ in range(count)]
        hands = None
        if rng.random() < 1 / 3:
            for slot in rng.sample(range(count), rng.randint(1, 3)):
                digits[slot] = None
            hands = rng.choice([None, rng.sample(range(count), 2), [rng.randrange(count)]])
        yield digits, hands


clocks = st.lists(st.integers(1, 30), min_size=2, max_size=12)
