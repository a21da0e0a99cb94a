"""A drawn figure: its report, its files, and how a notebook shows it."""

import base64
import functools
import html
import inspect
import itertools
import json
import os
import re
import sys
import tempfile
import warnings
import webbrowser
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ._command import Error, FigureWarning, run, with_keywords

_PACKAGE = Path(__file__).parent

# A placeholder in arguments for the temporary folder of input files. No real argument holds NUL.
INPUTS = "\0"

# Warnings that these options have no effect are false for a preview: a later save may use them.
_SAVE_ONLY_WARNINGS = ("--dpi ", "--frames ")

# The iframe isolates each page's ids and scripts. The page resizes itself to fit. A browser would
# paint it opaque if it inherited a dark colour scheme. JupyterLab strips the iframe from an
# untrusted notebook and keeps the image inside it, which is otherwise ignored.
_IFRAME = (
    '<iframe title="jplot" sandbox="allow-scripts" style="width: 100%; aspect-ratio: 3 / 2; '
    'min-height: 24rem; border: 0; color-scheme: normal" srcdoc="{page}">{still}</iframe>'
)


class Figure:
    """What `plot` returns. A notebook shows it."""

    report: dict[str, Any]
    """The command's JSON report."""

    svg: str
    """The picture."""

    def __init__(
        self,
        arguments: Sequence[str],
        inputs: Mapping[str, bytes],
        labels: Mapping[str, str],
        is_function: bool = False,
    ) -> None:
        self._arguments = arguments
        self._inputs = inputs
        self._labels = labels
        self._is_function = is_function
        self._folder = Path.cwd()
        self._warnings: list[str] = []
        self.report, [svg] = self._draw(["svg"])
        self.report["files"] = []
        self.svg = svg.decode()

    def save(self, *paths: str | os.PathLike[str]) -> None:
        """Writes files, each in the format of its extension."""
        if not paths:
            raise Error('name a file to write, as in save("figure.pdf")')
        self._draw([], [Path(path).expanduser().absolute() for path in paths])

    def show(self) -> None:
        """Displays it now, as from a loop: in the notebook, or else in a browser."""
        _display(self, self.svg, ".svg")

    def interactive(self) -> "Page":
        """The page on which θ can be dragged and descents run."""
        _, [page] = self._draw(["html"])
        return Page(self, page.decode())

    def __repr__(self) -> str:
        return "<jplot.Figure>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        # Quarto takes an SVG, or else a PNG, whatever its target, and LaTeX cannot read an SVG.
        # So it gets only the kind that its `fig-format` asks for.
        wanted = os.environ.get("QUARTO_FIG_FORMAT", "svg")
        if wanted == "svg":
            return {"image/svg+xml": self.svg, **self._export_formats}
        if wanted != "pdf":
            return dict(self._export_formats)
        # A kernel that Quarto keeps alive remembers its first format, and may next serve HTML.
        pdf = self._export_formats["application/pdf"]
        return {"application/pdf": pdf, "text/html": self._still("The figure")}

    def _still(self, description: str) -> str:
        source = f"data:image/png;base64,{self._export_formats['image/png']}"
        return f'<img alt="{description}" width="800" style="max-width: 100%" src="{source}">'

    @functools.cached_property
    def _export_formats(self) -> dict[str, str]:
        """For exports: LaTeX takes the PDF, where it would need Inkscape for the SVG."""
        _, [pdf, png] = self._draw(["pdf", "png"])
        return {
            "application/pdf": base64.b64encode(pdf).decode(),
            "image/png": base64.b64encode(png).decode(),
        }

    def _draw(
        self, formats: Sequence[str], saved: Sequence[Path] = ()
    ) -> tuple[dict[str, Any], list[bytes]]:
        """Runs the command, and returns its report and the figure in each of `formats`."""
        with tempfile.TemporaryDirectory(prefix="jplot-") as folder:
            prefix = folder + os.sep
            for name, contents in self._inputs.items():
                Path(folder, name).write_bytes(contents)
            drawn = [Path(folder, f"figure.{extension}") for extension in formats]
            outputs = [f"--output={path}" for path in [*drawn, *saved]]
            arguments = [argument.replace(INPUTS, prefix) for argument in self._arguments]
            try:
                outcome = run(["--json", *outputs, *arguments], self._folder)
            except Error as error:
                raise Error(self._reworded(str(error).replace(prefix, ""))) from None
            files = [path.read_bytes() for path in drawn]
        for message in outcome.warnings:
            if saved or not message.startswith(_SAVE_ONLY_WARNINGS):
                self._warn(self._reworded(message.replace(prefix, "")))
        return json.loads(outcome.stdout), files

    def _reworded(self, message: str) -> str:
        """The command speaks of flags and files, and the caller knows keywords and labels."""
        message = with_keywords(message, self._is_function)
        files = r"\b(?:path|function) \d+"
        return re.sub(files, lambda name: self._labels.get(name[0], name[0]), message)

    def _warn(self, message: str) -> None:
        """Warns once for each figure and message, at the caller's line."""
        if message in self._warnings:
            return
        self._warnings.append(message)
        stack = inspect.stack(context=0)
        own = itertools.takewhile(lambda frame: Path(frame.filename).parent == _PACKAGE, stack)
        warnings.warn(message, FigureWarning, stacklevel=len(list(own)) + 1)


class Page:
    """What `Figure.interactive` returns. A notebook shows it, and an export shows the figure."""

    html: str
    """The whole page, which needs no network."""

    def __init__(self, figure: Figure, page: str) -> None:
        self._figure = figure
        self.html = page

    def show(self) -> None:
        """Displays it now, as from a loop: in the notebook, or else in a browser."""
        _display(self, self.html, ".html")

    def __repr__(self) -> str:
        return "<jplot.Page>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        still = self._figure._still("The figure. Trust this notebook to drag it.")
        frame = _IFRAME.format(page=html.escape(self.html), still=still)
        return {**self._figure._repr_mimebundle_(), "text/html": frame}


def _display(shown: Figure | Page, text: str, suffix: str) -> None:
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        ipython.display.display(shown)
        return
    # The browser reads the file later, so it is left in the system's temporary folder.
    with tempfile.NamedTemporaryFile(prefix="jplot-", suffix=suffix, delete=False) as file:
        file.write(text.encode())
    if not webbrowser.open(Path(file.name).as_uri()):
        os.remove(file.name)
        raise Error('there is no notebook or browser to show it in: use save("figure.svg")')
