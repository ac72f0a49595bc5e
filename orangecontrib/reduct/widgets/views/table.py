"""A sortable table with bars in its cells, which reads only the rows on screen."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from AnyQt.QtCore import QAbstractTableModel, QModelIndex, QRectF, QSignalBlocker, Qt, Signal
from AnyQt.QtGui import QPainter
from AnyQt.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView

from ...core.wording import number
from ..plots.colors import DROPPED, KEPT
from .text import as_html

_NO_PARENT = QModelIndex()
_RIGHT = Qt.AlignRight | Qt.AlignVCenter


class Column(NamedTuple):
    title: str
    text: Callable[[int], str]  # by row
    keys: np.ndarray | Sequence[str]  # to sort by; NaN goes last
    tooltip: str = ""
    width: int = 6  # in characters
    full_bar: float = 0.0  # if it is a column of numbers
    is_checked: Callable[[int], bool | None] | None = None  # None for a row without a box
    in_full: Callable[[int], str] | None = None  # for the tooltip and the report

    def full_text(self, row: int) -> str:
        return (self.in_full or self.text)(row)


def text_column(title: str, texts: Sequence[str], width: int) -> Column:
    return Column(title, texts.__getitem__, texts, width=width)


def number_column(
    title: str, values: np.ndarray, tooltip: str = "", show: Callable[[float], str] = number
) -> Column:
    # A perfect separator's 1e12 would leave every other bar invisible.
    full_bar = np.max(np.abs(values), where=np.abs(values) < 1e11, initial=1e-12)

    def text(row: int) -> str:
        return "" if np.isnan(values[row]) else show(values[row])

    return Column(title, text, values, tooltip, full_bar=float(full_bar))


class ColumnsModel(QAbstractTableModel):
    toggled = Signal(str, int)  # the column's title, and the row

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: list[Column] = []
        self.rows = np.empty(0, int)  # those shown, in order
        self.emphasized = np.empty(0, bool)

    def rowCount(self, parent: QModelIndex = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: QModelIndex = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Any, role: int = Qt.DisplayRole) -> Any:
        if orientation != Qt.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Qt.ToolTipRole:
            return as_html(column.tooltip or column.title)
        return column.title if role == Qt.DisplayRole else None

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        column, row = self.columns[index.column()], int(self.rows[index.row()])
        if role == Qt.TextAlignmentRole:
            return _RIGHT if column.full_bar else None
        if role == Qt.DisplayRole:
            return column.text(row)
        if role == Qt.ToolTipRole:
            text = column.tooltip if column.is_checked else column.full_text(row)
            return as_html(text) if text else None
        if role == Qt.CheckStateRole and column.is_checked is not None:
            return {True: Qt.Checked, False: Qt.Unchecked, None: None}[column.is_checked(row)]
        return None

    def flags(self, index: QModelIndex) -> Qt.ItemFlags:
        if index.isValid() and self.data(index, Qt.CheckStateRole) is not None:
            return super().flags(index) | Qt.ItemIsUserCheckable
        return super().flags(index)

    def setData(self, index: QModelIndex, _value: object, role: int = Qt.EditRole) -> bool:
        if role == Qt.CheckStateRole:
            self.toggled.emit(self.columns[index.column()].title, int(self.rows[index.row()]))
        return role == Qt.CheckStateRole


class _BarDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        super().paint(painter, option, index)
        model = index.model()
        column, row = model.columns[index.column()], model.rows[index.row()]
        if column.full_bar and column.keys[row] > 0:
            cell, share = option.rect, min(1.0, column.keys[row] / column.full_bar)
            bar = QRectF(cell.left() + 3, cell.bottom() - 3, share * (cell.width() - 6), 3)
            painter.fillRect(bar, KEPT if model.emphasized[row] else DROPPED)


class ColumnsView(QTableView):
    """Rows keep their numbers from the source, however they are sorted and filtered."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__(
            selectionBehavior=QTableView.SelectRows,
            selectionMode=QTableView.SingleSelection,
            showGrid=False,
            alternatingRowColors=True,
            wordWrap=False,
            horizontalScrollMode=QTableView.ScrollPerPixel,
        )
        self.current: int | None = None
        self._order, self._filter, self._model = np.empty(0, int), "", ColumnsModel(self)
        self.setModel(self._model)
        self.setItemDelegate(_BarDelegate(self))
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignLeft | Qt.AlignVCenter)
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._arrange)
        self.selectionModel().selectionChanged.connect(self._on_selection)

    def set_columns(self, columns: list[Column], order: np.ndarray, emphasized: np.ndarray) -> None:
        titles = [column.title for column in self._model.columns]
        self._order, self._model.emphasized = order, emphasized
        self._arrange(columns=columns)
        if titles != [column.title for column in columns]:
            metrics = self.fontMetrics()
            for section, column in enumerate(columns):
                content = metrics.horizontalAdvance("0") * column.width
                self.setColumnWidth(
                    section, max(content, metrics.horizontalAdvance(column.title) + 8) + 16
                )

    def clear(self) -> None:
        self.current = None
        self.set_columns([], np.empty(0, int), np.empty(0, bool))

    def set_filter(self, text: str) -> None:
        """Show the rows whose first cell holds the text."""
        self._filter = text.casefold()
        self._arrange()

    def _arrange(self, *_: Any, columns: list[Column] | None = None) -> None:
        columns = self._model.columns if columns is None else columns
        rows, header = self._order, self.horizontalHeader()
        if self._filter and columns:
            rows = rows[np.array([self._filter in t.casefold() for t in columns[0].keys])[rows]]
        if 0 <= (section := header.sortIndicatorSection()) < len(columns):
            keys, reverse = columns[section].keys, header.sortIndicatorOrder() == Qt.DescendingOrder
            if isinstance(keys, np.ndarray):
                rows = rows[np.argsort(-keys[rows] if reverse else keys[rows], kind="stable")]
            else:
                by_text = sorted(
                    rows.tolist(), key=lambda row: keys[row].casefold(), reverse=reverse
                )
                rows = np.array(by_text, int)
        self._model.beginResetModel()
        self._model.columns, self._model.rows = columns, rows
        self._model.endResetModel()
        self.select(self.current, scroll=False)

    def select(self, row: int | None, scroll: bool = True) -> None:
        """Select a row without announcing it."""
        self.current = row
        with QSignalBlocker(self):
            self.clearSelection()
            for shown in np.flatnonzero(self._model.rows == row).tolist():
                self.setAutoScroll(scroll)
                self.selectRow(shown)
                self.setAutoScroll(True)

    def _on_selection(self) -> None:
        if selected := self.selectionModel().selectedRows():
            self.current = int(self._model.rows[selected[0].row()])
            self.picked.emit(self.current)

    def texts(self, rows: Sequence[int] | np.ndarray) -> list[list[str]]:
        """The header and these rows, for a report."""
        columns = [column for column in self._model.columns if column.is_checked is None]
        return [[c.title for c in columns], *([c.full_text(row) for c in columns] for row in rows)]
