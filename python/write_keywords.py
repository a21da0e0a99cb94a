"""Writes jplot/_keywords.py from the command's help, so that editors can complete the keywords.

Run it with `python/check --write-keywords`.
"""

import textwrap
from pathlib import Path

from jplot._command import known_options, with_keywords

MODULE = Path(__file__).parent / "jplot" / "_keywords.py"

TEMPLATE = '''\
"""Generated from `jplot --help` by `python/check --write-keywords`. Do not edit it."""

from typing import Any

from ._figure import Figure
from ._plot import draw


def plot(
    data: Any = None,
    *,
{parameters}
    **others: Any,
) -> Figure:
    r"""Draws a cost function. Raises `jplot.Error` if the request is refused.

    `data` is a path, a pandas, polars or Arrow frame, a dict of columns, an array of rows with the
    target last, a function, or a list or dict of functions. `x`, `y`, `path` and `grid` also take
    arrays.

    Args:
{descriptions}
    """
    options = dict(locals())
    return draw(options.pop("data"), options.pop("others") | options)
'''


def source() -> str:
    parameters = []
    descriptions = []
    for keyword, (syntax, description) in known_options().items():
        parameters.append(f"    {keyword}: {'Any' if syntax else 'bool | None'} = None,")
        text = f"{keyword}: {with_keywords(description)}"
        descriptions += textwrap.wrap(text, 100, initial_indent=" " * 8, subsequent_indent=" " * 12)
    return TEMPLATE.format(parameters="\n".join(parameters), descriptions="\n".join(descriptions))


if __name__ == "__main__":
    MODULE.write_text(source(), encoding="utf-8")
