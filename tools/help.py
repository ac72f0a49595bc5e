"""Write the F1 pages from docs/widgets/, and retake all screenshots: python -m tools.help"""

from pathlib import Path

from markdown_it import MarkdownIt

from . import screenshots
from .driver import WIDGETS
from .headless import start_application

ROOT = Path(__file__).parents[1]
SOURCES, HELP = ROOT / "docs" / "widgets", ROOT / "orangecontrib" / "reduct" / "widgets" / "help"
_PAGE = """\
<!DOCTYPE html>
<!-- Written by python -m tools.help from docs/widgets. -->
<html lang="en">
<head>
<meta charset="utf-8"/>
<title>{title}</title>
<style>
body {{ font: 15px/1.5 sans-serif; max-width: 60em; margin: 1em auto; padding: 0 1em }}
img {{ max-width: 100% }}
table {{ border-collapse: collapse }}
td, th {{ border-bottom: 1px solid #aaa; padding: 0.3em 0.6em; text-align: left }}
</style>
</head>
<body>
{body}</body>
</html>
"""


def page_name(widget_name: str) -> str:
    return widget_name.lower().replace(" ", "-")


def _links(titles: dict[str, str]) -> str:
    items = "".join(f'<li><a href="{name}">{title}</a></li>\n' for name, title in titles.items())
    return f"<ul>\n{items}</ul>"


def pages() -> dict[str, str]:
    """Each help file's text, by its name."""
    markdown, found, titles = MarkdownIt().enable("table"), {}, {}
    for source in sorted(SOURCES.glob("*.md")):
        text = source.read_text(encoding="utf-8").replace(".md)", ".html)")
        text = text.replace(".md#", ".html#")
        text = text.replace(f"../../{HELP.relative_to(ROOT).as_posix()}/", "")
        name = f"{source.stem}.html"
        titles[name] = text.splitlines()[0].removeprefix("# ")
        found[name] = _PAGE.format(title=titles[name], body=markdown.render(text))
    widgets = {f"{page_name(widget.name)}.html": widget.name for widget in WIDGETS}
    shared = {name: title for name, title in titles.items() if name not in widgets}
    # The canvas finds a widget's page by the first list.
    body = f'<h1>Feature Selection</h1>\n<div id="widgets">{_links(widgets)}</div>\n'
    body += f"<h2>For all selectors</h2>\n{_links(shared)}\n"
    return found | {"index.html": _PAGE.format(title="Feature Selection", body=body)}


def main() -> None:
    (HELP / "images").mkdir(parents=True, exist_ok=True)
    for name, text in pages().items():
        (HELP / name).write_text(text, encoding="utf-8", newline="\n")
    for widget in WIDGETS:
        screenshots.numbered(widget).save(str(HELP / "images" / f"{page_name(widget.name)}.png"))
    screenshots.canvas().save(str(ROOT / "docs" / "images" / "canvas.png"))


if __name__ == "__main__":
    start_application()
    main()
