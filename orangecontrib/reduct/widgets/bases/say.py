"""The analyst's own say: the columns always to keep, and those never to use."""

from collections.abc import Callable, Sequence

from AnyQt.QtWidgets import QHBoxLayout, QPushButton, QWidget
from Orange.widgets.widget import OWWidget

from ...core.wording import listed
from ...preprocess.tables import features_by_source
from ..views.text import TextLabel


class Say(QWidget):
    """Shows and changes the widget's settings `always_keep` and `never_use`, which hold names."""

    def __init__(self, widget: OWWidget, changed: Callable[[], None]) -> None:
        super().__init__()
        self.widget, self._changed = widget, changed
        self.label, self.clear_button = TextLabel(), QPushButton("Clear", autoDefault=False)
        self.clear_button.clicked.connect(self._clear)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.label, 1)
        layout.addWidget(self.clear_button)

    def parameters(self) -> dict[str, list[str] | None]:
        """For the selector, without the names that the data lacks."""
        data = self.widget.data
        found = {}
        for parameter in ("always_keep", "never_use"):
            names = getattr(self.widget, parameter)
            if names and data is not None:
                present = features_by_source(data.domain.attributes)
                names = [name for name in names if name in present]
            found[parameter] = list(names) or None
        return found

    def doubts(self) -> list[str]:
        present = self.parameters()["always_keep"] or []
        absent = [name for name in self.widget.always_keep if name not in present]
        if not absent:
            return []
        return [f"Cannot always keep {listed(absent, len(absent))}: the data has no such feature."]

    def change(
        self, always: Sequence[str] = (), never: Sequence[str] = (), free: Sequence[str] = ()
    ) -> None:
        """Add these names to one list, which takes them off the other; `free` go off both."""
        widget, named = self.widget, {*always, *never, *free}
        widget.always_keep = [*(name for name in widget.always_keep if name not in named), *always]
        widget.never_use = [*(name for name in widget.never_use if name not in named), *never]
        self.refresh()
        self._changed()

    def _clear(self) -> None:
        self.change(free=[*self.widget.always_keep, *self.widget.never_use])

    def refresh(self) -> None:
        lists = {"Always kept": self.widget.always_keep, "Never used": self.widget.never_use}
        lines = [f"{title}: {listed(names, len(names))}" for title, names in lists.items() if names]
        self.label.setText("\n".join(lines))
        self.setVisible(bool(lines))
