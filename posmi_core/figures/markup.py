"""Users' text as HTML, for the app and for reports."""

import html
import unicodedata
from collections.abc import Sequence

from posmi_core.figures.style import colour_of, shorten


def isolated(text: object, width: int = 60) -> str:
    """HTML that shows the text as it is, in its own direction."""
    return f"<bdi>{html.escape(shorten(str(text), width))}</bdi>"


def text_direction(sample: str) -> str:
    kinds = [unicodedata.bidirectional(character) for character in sample[:2_000]]
    return "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") else "ltr"


def dot(colour: str) -> str:
    return f'<span class="posmi-dot" style="background:{colour}"></span>'


def cluster_chip(cluster: int, names: Sequence[str]) -> str:
    shared = names.count(names[cluster]) > 1
    name = isolated(f"{cluster} " * shared + names[cluster], 24)
    colour = colour_of(cluster, names[cluster])
    return f'<span class="posmi-chip" title="Cluster {cluster}">{dot(colour)}{name}</span>'
