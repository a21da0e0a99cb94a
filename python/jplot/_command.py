"""Finds the jplot command, turns keywords into its flags, and runs it."""

import difflib
import functools
import math
import os
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

# These decide what the command prints, which the module reads.
_RESERVED = {"format", "help", "json", "quiet", "version"}
# A name comes before these options' values as in 'hinge: max(0, 1 - z)', and elsewhere with "=".
_NAMED_WITH_COLON = {"function", "grid", "log_likelihood", "overlay"}


class Error(Exception):
    """jplot refused the request. The message names the cause and the remedy."""


class FigureWarning(UserWarning):
    """jplot drew the figure, but something about it may not be what was meant."""


Error.__module__ = FigureWarning.__module__ = "jplot"


class Option(NamedTuple):
    syntax: str
    """How the command's help writes its value. Empty for a switch."""

    description: str


class Outcome(NamedTuple):
    stdout: str
    warnings: list[str]


@functools.cache
def _program() -> str:
    """The command that was installed with this module. One on the PATH may be another version."""
    prefixes = Path(__file__).parents[1:5]
    folders = [str(prefix / name) for prefix in prefixes for name in ("bin", "Scripts")]
    found = shutil.which("jplot", path=os.pathsep.join([*folders, sysconfig.get_path("scripts")]))
    if found is None:
        raise Error("the jplot command is missing from this environment: install jplot again")
    return found


def run(arguments: Sequence[str], folder: Path | None = None) -> Outcome:
    with subprocess.Popen(
        [_program(), *arguments],
        cwd=folder,
        # A notebook's kernel forces colours, whose codes would garble what is read here.
        env={**os.environ, "NO_COLOR": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            stdout, stderr = process.communicate()
        except BaseException:
            # Unlike a kill, this lets it remove half-written files.
            process.terminate()
            process.wait()
            raise
    if process.returncode != 0:
        message = re.split(r"\n\n(?:Usage:|For more information)", stderr)[0]
        message = message.strip().removeprefix("error: ")
        raise Error(message or f"jplot stopped with status {process.returncode}")
    return Outcome(stdout, [part.strip() for part in re.split(r"(?m)^warning: ", stderr)[1:]])


@functools.cache
def known_options() -> dict[str, Option]:
    """Each keyword, as the command's help describes it."""
    pattern = r"(?m)^ {2,6}(?:-\w, )?--?([a-z-]+)(?: <(.+?)>)?.*\n *(.*)"
    return {
        name.replace("-", "_"): Option(syntax, description)
        for name, syntax, description in re.findall(pattern, run(["--help"]).stdout)
        if name not in _RESERVED
    }


def with_keywords(message: str, is_function: bool = False) -> str:
    """A message of the command, naming keywords in place of flags.

    A function reaches the command as a grid, which its caller never saw.
    """

    def keyword(flag: re.Match[str]) -> str:
        name = (flag["quoted"] or flag["bare"]).replace("-", "_")
        name = "output" if name == "o" else name
        if name == "grid" and is_function:
            return "Python function"
        return f"`{name}`" if name in known_options() else flag[0]

    # The parser quotes a flag with its value's syntax, as in '--theme <NAME>'.
    quoted = r"'--?(?P<quoted>[a-z-]+) <[^>]+>'"
    bare = r"(?<![^\s(])(?:--|-(?=[oxy](?![^\s,:])))(?P<bare>[a-z][a-z-]*)"
    return re.sub(f"{quoted}|{bare}", keyword, message)


def flags(options: Mapping[str, Any]) -> list[str]:
    """The command-line arguments for some keywords."""
    words = []
    for keyword, value in options.items():
        syntax = _value_syntax(keyword)
        flag = f"-{keyword}" if len(keyword) == 1 else f"--{keyword.replace('_', '-')}"
        if keyword in _NAMED_WITH_COLON and isinstance(value, Mapping):
            words += [f"{flag}={name}: {text}" for name, text in value.items()]
        elif syntax:
            words += [f"{flag}={text}" for text in format_value(value, syntax)]
        elif value not in (True, False):
            raise Error(f"'{keyword}' must be True or False")
        elif value:
            words.append(flag)
    return words


def _value_syntax(keyword: str) -> str:
    if keyword not in known_options():
        likely = difflib.get_close_matches(keyword, known_options(), n=1)
        hint = f"did you mean '{likely[0]}'?" if likely else "keywords are those of `jplot --help`"
        raise Error(f"unknown keyword '{keyword}': {hint}")
    return known_options()[keyword].syntax


def format_value(value: Any, syntax: str) -> list[str]:
    """A value as it would be typed, with one text for each time that its flag is repeated."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, bool):
        return [str(value).lower()]
    if isinstance(value, Mapping):
        return [
            f"{name}={text}" for name, item in value.items() for text in format_value(item, syntax)
        ]
    if not is_collection(value):
        return [str(value)]
    items = list(value)
    if syntax.endswith("FROM:TO") and "," not in syntax and items and _is_end(items[0]):
        return [":".join("" if _is_open(item) else str(item) for item in items)]
    texts = [text for item in items for text in format_value(item, syntax)]
    if texts and not any(isinstance(item, str) or is_collection(item) for item in items):
        # Numbers make one value, as in WxH and V,…
        return [("x" if "x" in syntax else ",").join(texts)]
    is_flat = all(not is_collection(item) and "," not in str(item) for item in items)
    return [",".join(texts)] if texts and is_flat and syntax.endswith(",…") else texts


def _is_end(item: Any) -> bool:
    return not isinstance(item, str) and not is_collection(item)


def _is_open(end: Any) -> bool:
    return end is None or end in (math.inf, -math.inf)


def is_file(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def is_collection(value: Any) -> bool:
    is_scalar = isinstance(value, str | bytes) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_scalar
