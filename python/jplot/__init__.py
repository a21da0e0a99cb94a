"""Draw cost functions for lecture notes and slides, with the exact minimum marked."""

from ._command import Error, FigureWarning
from ._figure import Figure, Page
from ._keywords import plot

__all__ = ["Error", "Figure", "FigureWarning", "Page", "plot"]
