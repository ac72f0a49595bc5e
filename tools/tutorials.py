"""Write tutorials/ and docs/tutorials.md: python -m tools.tutorials"""

from pathlib import Path

from orangecanvas.scheme import Scheme, SchemeLink, SchemeTextAnnotation

from .headless import add_node, start_application
from .lessons import LESSONS
from .lessons.parts import Lesson
from .tutorial_data import write_tables

ROOT = Path(__file__).parents[1]
_COLUMN, _ROW, _TEXT_WIDTH = 142, 104, 540  # pixels
_FIRST_NODE = 52, 92
_INTRODUCTION = """\
# Tutorials

Open them in Orange under Help > Example Workflows. They need no network. Double-click a widget to
open its window.

The tumor and diabetes tables come with scikit-learn. The tumors are the Wisconsin Diagnostic Breast
Cancer data, by W. H. Wolberg, W. N. Street and O. L. Mangasarian. The diabetes table is that of
Efron, Hastie, Johnstone and Tibshirani (2004). The other tables are simulated.
"""


def _notes(lesson: Lesson) -> list[str]:
    notes = {"Do": lesson.steps, "See": lesson.result, "Try": lesson.exercise}
    return [f"**{heading}:** {text}" for heading, text in notes.items()]


def _add_text(scheme: Scheme, top: float, markdown: str, size: int) -> None:
    area = (8, top, _TEXT_WIDTH, 40)
    scheme.add_annotation(
        SchemeTextAnnotation(area, markdown, "text/markdown", font={"size": size})
    )


def _build(lesson: Lesson) -> Scheme:
    scheme = Scheme(title=f"Feature Selection: {lesson.title}", description=lesson.story)
    left, top = _FIRST_NODE
    for node in lesson.nodes:
        added = add_node(scheme, node.widget, node.title, **node.settings)
        added.position = (round(left + node.column * _COLUMN), round(top + node.row * _ROW))
    nodes = {node.title: node for node in scheme.nodes}
    for link in lesson.links:
        origin, targets = link.split(" > ")
        source, output = origin.split(", ")
        for target in targets.split(", "):
            sink, _, channel = target.partition(": ")
            scheme.add_link(SchemeLink(nodes[source], output, nodes[sink], channel or output))
    _add_text(scheme, 4, lesson.story, 13)
    lowest = max(node.position[1] for node in scheme.nodes)
    _add_text(scheme, lowest + 70, "  \n".join(_notes(lesson)), 12)
    return scheme


def page() -> str:
    sections = [_INTRODUCTION]
    for lesson in LESSONS:
        heading = f"## [{lesson.title}](../tutorials/{lesson.file}.ows)"
        notes = "".join(f"- {note}\n" for note in _notes(lesson))
        sections.append(f"{heading}\n\n{lesson.story}\n\n{notes}")
    return "\n".join(sections)


def main() -> None:
    start_application()
    write_tables(ROOT / "tutorials" / "data")
    for lesson in LESSONS:
        with (ROOT / "tutorials" / f"{lesson.file}.ows").open("wb") as stream:
            _build(lesson).save_to(stream, pickle_fallback=True)
    (ROOT / "docs" / "tutorials.md").write_text(page(), encoding="utf-8")


if __name__ == "__main__":
    main()
