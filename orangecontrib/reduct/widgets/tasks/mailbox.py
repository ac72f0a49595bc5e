"""A message from any thread to a widget that may be gone by then."""

from collections.abc import Callable

from AnyQt.QtCore import QObject, Signal


class Mailbox(QObject):
    """It has no parent, so it lives as long as any sender does."""

    _arrived = Signal(str)

    def __init__(self, receiver: Callable[[str], None]) -> None:
        super().__init__()
        self._arrived.connect(receiver)

    def put(self, message: str) -> None:
        self._arrived.emit(message)
