"""The terminal as an outlet: it prints the events, and takes keys."""

from collections.abc import Callable

from ....api.results import Event
from ....game.verdicts import NOTICES
from ... import terminal
from ..scene import Command, Outlet


class Console(Outlet):
    def __init__(
        self, keys: Callable[[], list[Command]] | None, *, as_json: bool, of_video: bool = True
    ) -> None:
        self._keys, self._as_json = keys, as_json
        # The session gives these as warnings.
        self._notices = NOTICES if of_video else ()

    def tell(self, event: Event) -> None:
        if self._as_json:
            terminal.say_json(event.to_dict())
        elif event.event not in self._notices:
            terminal.say(event.result.message)

    def commands(self) -> list[Command]:
        return self._keys() if self._keys else []
