"""A line of buttons under the feature table, each of which swaps a stand-in for a pick."""

from functools import partial

from AnyQt.QtCore import Signal
from AnyQt.QtWidgets import QHBoxLayout, QPushButton, QSizePolicy, QWidget

from ...selectors.best.record import BestSelection
from ..plots.canvas import elided
from ..tasks.selecting import Outcome
from .text import TextLabel, as_html

N_BUTTONS = 3
_NAME_WIDTH = 130


class StandInBar(QWidget):
    swapped = Signal(str, str)  # the input columns of the pick and of its stand-in

    def __init__(self) -> None:
        super().__init__(visible=False)
        self.label = TextLabel()
        self.label.setWordWrap(False)
        self.buttons = [QPushButton(autoDefault=False) for _ in range(N_BUTTONS)]
        self._swaps: list[tuple[str, str]] = []
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.label)
        for place, button in enumerate(self.buttons):
            button.clicked.connect(partial(self._swap, place))
            layout.addWidget(button)
        layout.addStretch(1)
        # The table above keeps its height as the buttons come and go.
        self.setMinimumHeight(self.buttons[0].sizeHint().height())
        self.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Fixed)

    def _swap(self, place: int, _checked: bool = False) -> None:
        self.swapped.emit(*self._swaps[place])

    def show_feature(self, outcome: Outcome, row: int) -> None:
        """A kept feature's stand-ins; or for a stand-in, the swap that brings it in."""
        self._swaps = []
        for button in self.buttons:
            button.hide()
        selection, listing = outcome.selection, outcome.listing
        assert isinstance(selection, BestSelection)
        if listing.kept[row]:
            pick, others = row, selection.stand_ins(row)
        elif row in selection.stands_in_for:
            pick, own = selection.stands_in_for[row]
            others = [own]
        else:
            self.label.setText("Click a kept feature to see what could replace it.")
            return
        name, source = elided(listing.names[pick], _NAME_WIDTH), listing.sources[pick]
        for other in others:
            # Two features made from one column cannot be kept and ruled out separately.
            other_source = listing.sources[other.column]
            if source and other_source and other_source != source and len(self._swaps) < N_BUTTONS:
                button = self.buttons[len(self._swaps)]
                other_name = listing.names[other.column]
                button.setText(elided(other_name, _NAME_WIDTH).replace("&", "&&"))
                button.setToolTip(as_html(f"{other_name}: {other.sentence()}."))
                button.show()
                self._swaps.append((source, other_source))
        self.label.setText(
            f"Swap {name} for a stand-in:" if self._swaps else f"{name} has no stand-in."
        )
