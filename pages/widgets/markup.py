"""Users' text, made safe for Markdown and HTML."""

import html
import re
import unicodedata
from collections.abc import Sequence

from posmi_core.figures.style import colour_of, shorten

PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")

# Emoji codes, links and arrows are recognised after escapes are removed, so an invisible
# word joiner has to break them up.
LATE_SYNTAX = re.compile(r":(?=[\w+/-]+:|//)|www(?=\.)|@(?=\w)|<(?=[-=])|[->~](?=[>=])|-(?=-\s)")


def plain(text: object) -> str:
    """Markdown that shows the text as it is."""
    return PUNCTUATION.sub(r"\\\g<0>", LATE_SYNTAX.sub("\\g<0>\N{WORD JOINER}", str(text)))


def isolated(text: object, width: int = 60) -> str:
    """HTML that shows the text as it is, in its own direction."""
    return f"<bdi>{html.escape(shorten(str(text), width))}</bdi>"


def text_direction(sample: str) -> str:
    kinds = [unicodedata.bidirectional(character) for character in sample[:2_000]]
    return "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") else "ltr"


def dot(colour: str) -> str:
    return f'<span class="posmi-dot" style="background:{colour}"></span>'


def cluster_chip(cluster: int, names: Sequence[str]) -> str:
    return (
        f'<span class="posmi-chip">{dot(colour_of(cluster))}{isolated(names[cluster], 24)}</span>'
    )
