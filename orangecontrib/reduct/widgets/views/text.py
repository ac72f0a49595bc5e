"""Keeping users' text from being read as markup."""

from functools import cache
from html import escape, unescape

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QLabel
from Orange.widgets.widget import Msg


def as_html(text: str) -> str:
    """For tooltips, which Qt reads as HTML whenever they look like it. They also wrap this way."""
    return "<span>{}</span>".format(escape(text, quote=False).replace("\n", "<br>"))


@cache
def _text_message_type(message_type: type) -> type:
    """Orange keeps the class of a widget's messages private, so we extend whichever it is."""

    class TextMessage(message_type):
        """The node's tooltip shows what was formatted as HTML; the widget shows `str()` plainly."""

        def format(self, *args: object, **kwargs: object) -> str:
            return as_html(super().format(*args, **kwargs))

        def __str__(self) -> str:
            html = super().__str__().removeprefix("<span>").removesuffix("</span>")
            return unescape(html.replace("<br>", "\n"))

    return TextMessage


def keep_as_text(group: object) -> None:
    """Make a widget's errors or warnings safe for users' text."""
    for message in vars(group).values():
        if isinstance(message, Msg):
            message.__class__ = _text_message_type(message.__class__)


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
