"""Finds the jplot command, turns keywords into its flags, and runs it."""

import difflib
import functools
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


class Error(Exception):
    """jplot refused the request. The message names the cause and the remedy."""


class FigureWarning(UserWarning):
    """jplot drew the figure, but something about it may not be what was meant."""


Error.__module__ = FigureWarning.__module__ = "jplot"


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
def _options() -> dict[str, str]:
    """Each keyword with its value's syntax in the command's help, which is empty for a switch."""
    listed = re.findall(r"(?m)^ {2,6}(?:-\w, )?--?([a-z-]+)(?: <(.+?)>)?", run(["--help"]).stdout)
    return {name.replace("-", "_"): syntax for name, syntax in listed if name not in _RESERVED}


def flags(options: Mapping[str, Any]) -> list[str]:
    """The command-line arguments for some keywords."""
    words = []
    for keyword, value in options.items():
        syntax = _value_syntax(keyword)
        flag = f"-{keyword}" if len(keyword) == 1 else f"--{keyword.replace('_', '-')}"
        if syntax:
            words += [f"{flag}={text}" for text in format_value(value, syntax)]
        elif value not in (True, False):
            raise Error(f"'{keyword}' must be True or False")
        elif value:
            words.append(flag)
    return words


def _value_syntax(keyword: str) -> str:
    if keyword not in _options():
        likely = difflib.get_close_matches(keyword, _options(), n=1)
        hint = f"did you mean '{likely[0]}'?" if likely else "keywords are those of `jplot --help`"
        raise Error(f"unknown keyword '{keyword}': {hint}")
    return _options()[keyword]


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
    texts = [text for item in items for text in format_value(item, syntax)]
    if texts and not any(isinstance(item, str) or is_collection(item) for item in items):
        # Numbers make one value, as in FROM:TO, WxH and V,…
        return [next((mark for mark in ":x" if mark in syntax), ",").join(texts)]
    is_flat = all(not is_collection(item) and "," not in str(item) for item in items)
    return [",".join(texts)] if texts and is_flat and syntax.endswith(",…") else texts


def is_file(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def is_collection(value: Any) -> bool:
    is_scalar = isinstance(value, str | bytes) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_scalar
