"""Keeping users' text from being read as markup."""

from html import escape, unescape
from typing import Any

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QLabel
from orangewidget.utils.messages import _BoundMsg


def as_html(text: str) -> str:
    """For tooltips, which Qt reads as HTML whenever they look like it. They also wrap this way."""
    return "<span>{}</span>".format(escape(text, quote=False).replace("\n", "<br>"))


class _BoundText(_BoundMsg):
    """The node's tooltip shows `formatted` as HTML, but the widget shows `str()` as plain text."""

    def format(self, *args: Any, **kwargs: Any) -> str:
        return as_html(super().format(*args, **kwargs))

    def __str__(self) -> str:
        html = self.formatted.removeprefix("<span>").removesuffix("</span>")
        return unescape(html.replace("<br>", "\n"))


def keep_as_text(group: Any) -> None:
    """Make a widget's errors or warnings safe for users' text."""
    for name, message in list(vars(group).items()):
        if isinstance(message, _BoundMsg) and not name.startswith("_"):
            setattr(group, name, _BoundText(str.__str__(message), group, message.owner_class))


class TextLabel(QLabel):
    """Wrapped plain text, which takes no room while it is empty."""

    def __init__(self, bold: bool = False) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.PlainText, visible=False)
        self.setTextInteractionFlags(Qt.TextSelectableByMouse)
        self.setMinimumWidth(100)  # or one long name would widen the window
        font = self.font()
        font.setBold(bold)
        self.setFont(font)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setVisible(bool(text))
