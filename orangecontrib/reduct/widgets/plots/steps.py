"""Replaying a search, pick by pick."""

import numpy as np
from AnyQt.QtCore import QSignalBlocker, Qt, Signal
from AnyQt.QtWidgets import (
    QGraphicsScene,
    QHBoxLayout,
    QLabel,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ...core.wording import number
from ...measures.fisher import PERFECT_SCORE
from ...selectors.selection import Selection, Step
from ..views.text import TextLabel
from .canvas import Canvas
from .colors import DROPPED, KEPT


class _Contenders(Canvas):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__(1)
        self.setMinimumHeight(130)
        self.step: Step | None = None
        self.names: list[str] = []

    def draw(self) -> None:
        if (step := self.step) is None:
            return
        count = min(len(self.names), self.rows_that_fit() + 1)
        panel, scores = self.panels[0], step.scores[:count]
        # A perfect separator is off any scale.
        longest = np.max(scores, where=scores < PERFECT_SCORE, initial=0) or 1
        lengths = np.minimum(np.nan_to_num(scores), 1.3 * longest)
        panel.label(x=f"{step.score_name} of the best candidates")
        panel.rows(self.names[:count], width=220)
        panel.bars(lengths, [KEPT] + [DROPPED] * (count - 1))
        panel.write_beside(lengths, [number(score) for score in scores], room=0.12)

        def pick(_x: float, y: float) -> None:
            if 0 <= round(y) < count:
                self.picked.emit(int(step.contenders[round(y)]))

        panel.on_click = pick


class StepReplay(QWidget):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._selection: Selection | None = None
        self.slider = QSlider(Qt.Horizontal, minimum=1, maximum=1, pageStep=1)
        self.counter, self.sentence, self.plot = QLabel(), TextLabel(), _Contenders()
        self.back = QToolButton(arrowType=Qt.LeftArrow, toolTip="The previous pick")
        self.forward = QToolButton(arrowType=Qt.RightArrow, toolTip="The next pick")
        self.back.clicked.connect(self._go_back)
        self.forward.clicked.connect(self._go_forward)
        self.slider.valueChanged.connect(self._on_moved)
        self.plot.picked.connect(self.picked)
        row = QHBoxLayout()
        for part in (self.back, self.forward, self.slider, self.counter):
            row.addWidget(part)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 0)
        layout.addLayout(row)
        layout.addWidget(self.sentence)
        layout.addWidget(self.plot, 1)

    @property
    def graph(self) -> QGraphicsScene:
        return self.plot.graph

    def show_selection(self, selection: Selection | None) -> None:
        self._selection = selection
        self.setEnabled(selection is not None)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(selection.size if selection else 1)
            self.slider.setValue(1)
        self._show_step()

    def _go_back(self) -> None:
        self.slider.setValue(self.slider.value() - 1)

    def _go_forward(self) -> None:
        self.slider.setValue(self.slider.value() + 1)

    def _on_moved(self) -> None:
        self._show_step()
        if self.plot.step is not None:
            self.picked.emit(int(self.plot.step.contenders[0]))

    def _show_step(self) -> None:
        selection, position = self._selection, self.slider.value()
        self.plot.step = step = selection.step(position - 1) if selection else None
        if selection and step:
            self.plot.names = [selection.preparation.name(column) for column in step.contenders]
        self.counter.setText(f"Step {position} of {selection.size}" if selection else "")
        self.sentence.setText(step.sentence if step else "")
        self.plot.redraw()
