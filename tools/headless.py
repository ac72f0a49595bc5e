"""Building and running workflows without the canvas window."""

import atexit
import os
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from AnyQt.QtCore import QCoreApplication, QEvent
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.canvas.config import Config
from orangecanvas.registry import WidgetRegistry
from orangecanvas.scheme import Scheme, SchemeLink, SchemeNode, readwrite
from orangecanvas.utils import name_lookup
from orangewidget.settings import Setting, SettingsHandler
from orangewidget.utils.filedialogs import RecentPath

from orangecontrib.reduct.widgets.tasks import warmup
from orangecontrib.reduct.widgets.tasks.job import Job


@cache
def start_application() -> QApplication:
    """Start Qt, without a screen unless QT_QPA_PLATFORM says otherwise."""
    # Private folders, so that the developer's own Orange settings neither count nor change.
    home = tempfile.mkdtemp(prefix="reduct-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    for kind in ("DATA", "CONFIG", "CACHE"):
        os.environ[f"XDG_{kind}_HOME"] = os.path.join(home, kind.lower())
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as root, Chromium would end the process
        os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = "--no-sandbox"
    # Otherwise the settings last used become the defaults of the next widget.
    SettingsHandler.fast_save = SettingsHandler.update_defaults = lambda *_: None
    warmup.enabled = False  # it would run on into whatever comes next
    import_module("orangewidget.report.owreport")  # WebEngine must come before the application
    return QApplication.instance() or QApplication(["reduct"])


@cache
def registry() -> WidgetRegistry:
    found, config = WidgetRegistry(), Config()
    config.widget_discovery(found).run(config.widgets_entry_points())
    return found


def wait_until(condition: Callable[[], Any], seconds: float = 300) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {seconds} s.")
        QCoreApplication.processEvents()
        time.sleep(0.002)


def busy_threads() -> list[threading.Thread]:
    return [thread for thread in threading.enumerate() if thread.name.startswith("reduct")]


def is_working(widget: Any) -> bool:
    return any(job.is_running for job in widget.findChildren(Job))


@cache
def _factory_settings(qualified_name: str) -> dict[str, Any]:
    widget = name_lookup(qualified_name)
    defaults = {
        name: setting.default
        for name, setting in widget.settingsHandler.provider.settings.items()
        if type(setting) is Setting and type(setting.default) in (bool, int, float, str)
    }
    return defaults | {"__version__": widget.settings_version}


def add_node(scheme: Scheme, name: str, title: str = "", **settings: Any) -> SchemeNode:
    """A node that stores every setting, or Orange would fill in the ones last used."""
    description = next(widget for widget in registry().widgets() if widget.name == name)
    properties = _factory_settings(description.qualified_name) | settings
    return scheme.new_node(description, title or name, properties=properties)


def _pickle_options(trusted: bool) -> dict[str, object]:
    fallback = getattr(readwrite, "PickleFallback", None)
    if fallback is None:  # an older canvas, which trusts every file
        return {}
    return {"pickle_fallback": fallback.UNRESTRICTED if trusted else fallback.RESTRICTED}


class Workflow:
    """A live workflow, whose nodes are addressed by title."""

    def __init__(self, path: Path | None = None, trusted: bool = False) -> None:
        """Unless it is trusted, a file that would raise a security prompt is refused."""
        self.scheme = Config().workflow_constructor()
        if path is not None:
            self.scheme.set_runtime_env("basedir", str(path.parent))
            with path.open("rb") as stream:
                self.scheme.load_from(stream, registry=registry(), **_pickle_options(trusted))

    def node(self, title: str) -> SchemeNode:
        return next(node for node in self.scheme.nodes if node.title == title)

    def __getitem__(self, title: str) -> Any:
        return self.scheme.widget_for_node(self.node(title))

    def add(self, name: str, title: str = "", **settings: Any) -> Any:
        return self.scheme.widget_for_node(add_node(self.scheme, name, title, **settings))

    def add_file(self, path: Path | str, title: str = "") -> Any:
        return self.add("File", title, recent_paths=[RecentPath(str(path), None, None)])

    def link(self, source: str, output: str, sink: str, channel: str = "") -> SchemeLink:
        link = SchemeLink(self.node(source), output, self.node(sink), channel or output)
        self.scheme.add_link(link)
        return link

    def links(self) -> set[tuple[str, str, str, str]]:
        return {
            (k.source_node.title, k.source_channel.name, k.sink_node.title, k.sink_channel.name)
            for k in self.scheme.links
        }

    def _is_idle(self) -> bool:
        manager = self.scheme.signal_manager
        widgets = [self.scheme.widget_for_node(node) for node in self.scheme.nodes]
        return not (
            manager.has_pending()
            or manager.active_nodes()
            # Test and Score stays invalidated after a preprocessor's error.
            or any(not list(self[node.title].Error.active) for node in manager.invalidated_nodes())
            or any(map(is_working, widgets))
        )

    def settle(self) -> None:
        while True:
            wait_until(self._is_idle)
            QTest.qWait(30)  # some widgets start from a timer
            if self._is_idle():
                return

    def save(self, path: Path) -> None:
        with path.open("wb") as stream:
            self.scheme.save_to(stream, pretty=True, pickle_fallback=True)

    def close(self) -> None:
        self.scheme.clear()
        self.scheme.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.DeferredDelete)
