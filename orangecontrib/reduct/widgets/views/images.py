"""Save Image, for a widget with several plots."""

from collections.abc import Callable, Mapping
from functools import partial

from AnyQt.QtGui import QCursor
from AnyQt.QtWidgets import QGraphicsScene, QMenu, QWidget


class ImageMenu(QMenu):
    """Asks which plot to save. Copying to the clipboard takes the one in view."""

    def __init__(
        self,
        parent: QWidget,
        plots: Callable[[], Mapping[str, QWidget]],
        in_view: Callable[[], QWidget],
    ) -> None:
        super().__init__(parent)
        self._plots, self._in_view = plots, in_view
        self._chosen: QWidget | None = None

    @property
    def graph(self) -> QGraphicsScene:
        return (self._in_view() if self._chosen is None else self._chosen).graph

    def choose(self, save: Callable[[], None]) -> None:
        self.clear()
        for title, plot in self._plots().items():
            self.addAction(title, partial(self._save, plot, save))
        self.popup(QCursor.pos())

    def _save(self, plot: QWidget, save: Callable[[], None]) -> None:
        self._chosen = plot
        try:
            save()
        finally:
            self._chosen = None
