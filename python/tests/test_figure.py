"""Keywords, refusals, files and notebooks."""

import base64
import html
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import webbrowser
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.request import urlopen

import numpy as np
import pytest

import jplot
import write_keywords
from jplot._command import flags

PROJECT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("options", "typed"),
    [
        ({"batch_size": 8, "log": True, "equal": False}, "--batch-size=8 --log"),
        ({"minimum": False, "header": True}, "--minimum=false --header=true"),
        ({"range": (-0.5, 2.5), "size": (800, 450)}, "--range=-0.5:2.5 --size=800x450"),
        ({"range": [(0, 1), (2, 3)]}, "--range=0:1 --range=2:3"),
        ({"range": {"a": np.array([0, 1])}, "fix": {"b": 2}}, "--range=a=0:1 --fix=b=2"),
        ({"descend": [0.1, "auto"], "start": np.ones(2)}, "--descend=0.1,auto --start=1.0,1.0"),
        ({"start": [(0, 1), (2, 3)], "mark": []}, "--start=0,1 --start=2,3"),
        ({"x": ["a,b", "c"], "y": "-d"}, "-x=a,b -x=c -y=-d"),
        ({"rename": ["J=E", "1=t"]}, "--rename=J=E --rename=1=t"),
        ({"range": {"a": (0.01, 100, "log")}}, "--range=a=0.01:100:log"),
        ({"bound": {"a": (0, None), "b": (-np.inf, 1)}}, "--bound=a=0: --bound=b=:1"),
        ({"fix": {"q": [1, 2]}, "degree": range(3)}, "--fix=q=1,2 --degree=0,1,2"),
    ],
)
def test_keywords_become_flags(options: dict[str, Any], typed: str) -> None:
    assert flags(options) == typed.split()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"batchsize": 8}, "did you mean 'batch_size'"),
        ({"data": {"a": [1, 2], "b": [2, 3]}, "x": "height"}, "^data: has no column 'height'"),
        ({"x": [1, 2, 3], "y": [1, 2]}, "'x' has 3 values and 'y' has 2"),
        ({"x": [1, np.inf], "y": [1, 2]}, "row 2"),
        ({"data": [[1, 2], [3]]}, "same number"),
        ({"data": 5}, "expected a frame"),
        ({"data": object()}, "expected a frame"),
        ({"data": [[1, 2], [3, 4]], "grid": [1, 2]}, "drop one"),
        ({"data": abs, "range": (0, 1), "path": [(0, 1), (1, 2)]}, "one column for each"),
        ({"range": (0, 1), "path": {"a/b": [(0, 1, 2)]}}, "^a/b: "),
        ({"data": "none.csv"}, "cannot read none.csv"),
        ({"data": abs}, "one or two ranges"),
        ({"theme": "drak"}, r"(?s)^invalid value 'drak'.*dark'$"),
        ({"theme": "drak"}, "for `theme`"),
        ({"batch_size": 2}, "^[^-]*`batch_size`[^-]*$"),
        ({"data": abs, "range": (0, 1), "descend": 0.1}, "^`descend` .* a Python function,"),
        ({"data": abs, "range": (1, 0)}, "'1:0' for `range`"),
        ({"log": "no"}, "True or False"),
    ],
)
def test_a_refusal_is_an_error(call: dict[str, Any], message: str) -> None:
    with pytest.raises(jplot.Error, match=message):
        jplot.plot(**call)


def test_a_warning_is_given_once_at_the_callers_line() -> None:
    with pytest.warns(jplot.FigureWarning) as caught:
        jplot.plot(title="\N{EGYPTIAN HIEROGLYPH A001}").save("a.svg")
    assert [warning.filename for warning in caught] == [__file__]


def test_an_option_for_saved_files_is_not_idle_in_a_preview() -> None:
    figure = jplot.plot(dpi=50)
    figure.save("a.png")
    with pytest.warns(jplot.FigureWarning, match="`dpi`"):
        figure.save("a.pdf")


def test_nothing_is_written_until_it_is_saved() -> None:
    figure = jplot.plot(range=(-0.5, 2.5), steps=61)
    bundle = figure._repr_mimebundle_(include=None, exclude=None)
    assert bundle["image/svg+xml"].startswith("<svg")
    assert base64.b64decode(bundle["application/pdf"]).startswith(b"%PDF")
    assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")
    assert list(Path().iterdir()) == []

    figure.save("a.pdf", Path("a.csv"))
    jplot.plot(output="b.png")
    assert sorted(path.name for path in Path().iterdir()) == ["a.csv", "a.pdf", "b.png"]


def test_a_page_stands_in_a_frame_of_its_own() -> None:
    page = jplot.plot(example="rents", title='"a" <b> & c').interactive()
    bundle = page._repr_mimebundle_()
    frame = re.fullmatch(r'<iframe .* srcdoc="([^"<]*)"><img [^<]*></iframe>', bundle["text/html"])
    assert frame and html.unescape(frame[1]) == page.html
    assert 'name="theta0"' in page.html and "application/pdf" in bundle


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_an_interrupt_stops_the_command(tmp_path: Path) -> None:
    # The command waits for ever on a pipe that is open and empty.
    os.mkfifo("rows")
    script = "import jplot; jplot.plot('rows')"
    environment = {**os.environ, "PYTHONPATH": str(PROJECT / "python"), "TMPDIR": str(tmp_path)}
    python = subprocess.Popen([sys.executable, "-c", script], env=environment)
    with Path("rows").open("wb", buffering=0) as pipe:
        # The command may open the pipe before Python has begun to wait for it.
        time.sleep(0.5)
        python.send_signal(signal.SIGINT)
        assert python.wait(timeout=60) != 0
        with pytest.raises(BrokenPipeError):
            pipe.write(b"1,2\n")
    assert [path.name for path in tmp_path.iterdir()] == ["rows"]


def test_the_manual_runs() -> None:
    Path("assets").symlink_to(PROJECT / "assets")
    manual = (PROJECT / "docs/python.md").read_text(encoding="utf-8")
    examples = re.findall(r"(?s)```python\n(.*?)```", manual)
    exec("".join(examples), {})
    assert len(examples) >= 3 and Path("rents.pdf").read_bytes().startswith(b"%PDF")


def test_a_kernel_that_forces_colours_changes_nothing() -> None:
    script = "import jplot; print(jplot.plot(x=[1, 2], y=[3, 5]).report['data']['rows'])"
    environment = {**os.environ, "CLICOLOR_FORCE": "1", "PYTHONPATH": str(PROJECT / "python")}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed == "2\n"


def test_the_keywords_are_those_of_the_command() -> None:
    current = write_keywords.MODULE.read_text(encoding="utf-8")
    assert current == write_keywords.source(), "run python/check --write-keywords"


@pytest.mark.parametrize(("wanted", "first"), [("pdf", "application/pdf"), ("png", "image/png")])
def test_quarto_gets_the_format_that_it_asks_for(
    wanted: str, first: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("QUARTO_FIG_FORMAT", wanted)
    bundle = jplot.plot().interactive()._repr_mimebundle_()
    preferences = ["image/svg+xml", "image/png", "application/pdf"]
    assert next(kind for kind in preferences if kind in bundle) == first
    assert bundle["text/html"].startswith("<iframe")


def test_show_uses_the_notebook_or_else_a_browser(monkeypatch: pytest.MonkeyPatch) -> None:
    figure = jplot.plot()
    shown: list[Any] = []

    def browse(address: str) -> bool:
        with urlopen(address) as file:
            shown.append(file.read().decode())
        return True

    monkeypatch.setattr(tempfile, "tempdir", os.getcwd())
    monkeypatch.setattr(webbrowser, "open", browse)
    figure.show()
    ipython = SimpleNamespace(
        get_ipython=lambda: SimpleNamespace(kernel=None),
        display=SimpleNamespace(display=shown.append),
    )
    monkeypatch.setitem(sys.modules, "IPython", ipython)
    figure.show()
    assert shown == [figure.svg, figure]
