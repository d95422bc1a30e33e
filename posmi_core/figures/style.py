"""Colours and conventions that all figures share, in the app and in exported files."""

import colorsys
import html
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from posmi_core.corpus.upos import UPOS

ACCENT = "#3d6fd1"
ALERT = "#d8403f"
MUTED = "#9097a3"
GRID = "rgba(128, 128, 128, 0.18)"

# Neighbouring entries differ in hue, and each shows on white and on black.
PALETTE = [
    *("#3d6fd1", "#ee7d20", "#2a9d55", "#d8403f", "#9061c9", "#1fb2c4", "#e068b4", "#a3a526"),
    *("#94603f", "#7f8c9b", "#85b4f2", "#f0bb3c", "#7fce7a", "#f29a8f", "#c4a3ea", "#14766f"),
    *("#a62668", "#c9a983", "#5546c0", "#587c1f"),
]

# In the order of UPOS. None is in the palette, so that a numbered cluster never shares one.
_TAG_PALETTE = [
    *("#2463b8", "#c93434", "#2e8b3d", "#e8930c", "#6fb7e9", "#8a4fc4", "#0fa89a", "#8c5a2e"),
    *("#f08c86", "#b5b52f", "#5f7320", "#d957a8", "#86d08a", "#f2cc4d", "#bb9be6", "#c7ad8c"),
    "#88909c",
]
TAG_COLOURS = dict(zip(UPOS, _TAG_PALETTE, strict=True))


def colour_of(index: int, name: object = "") -> str:
    """The colour of a cluster, tag or run. A universal tag keeps its colour, as does a number.

    name: a cluster's, which may have its number before it.
    """
    if (tag := str(name).removeprefix(f"{index} ")) in TAG_COLOURS:
        return TAG_COLOURS[tag]
    if index < len(PALETTE):
        return PALETTE[index]
    hue = index * 0.381966 % 1  # steps of the golden angle never repeat
    channels = colorsys.hls_to_rgb(hue, (0.42, 0.55, 0.68)[index % 3], 0.6)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def gold_colours(tags: Sequence[str]) -> list[str]:
    """A colour for each gold tag: by name for universal tags, and by place for any other set."""
    universal = set(tags) <= {*UPOS, ""}
    return [colour_of(place, tag * universal) if tag else MUTED for place, tag in enumerate(tags)]


def translucent(colour: str, opacity: float) -> str:
    return f"rgba({', '.join(map(str, bytes.fromhex(colour[1:])))}, {opacity})"


def shorten(text: str, width: int = 40) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def literal(text: object, width: int = 40) -> str:
    """Users' text as plotly must get it: not as HTML, LaTeX or a hover template."""
    escaped = html.escape(shorten(str(text), width), quote=False)
    return escaped.replace("$", "&#36;").replace("%", "&#37;")


def figure(traces: list[dict[str, Any]], height: int, **layout: Any) -> go.Figure:
    """Make a figure in posmi's look. It skips plotly's validation, which is most of the cost."""
    axis = {"gridcolor": GRID, "zeroline": False, "automargin": True}
    common = {
        "height": height,
        "template": {},
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "paper_bgcolor": "rgba(0, 0, 0, 0)",
        "plot_bgcolor": "rgba(0, 0, 0, 0)",
        "modebar": {"bgcolor": "rgba(0, 0, 0, 0)", "color": MUTED, "activecolor": ACCENT},
        "hoverlabel": {"align": "left", "namelength": -1},
    }
    axes = {name: axis | layout.pop(name, {}) for name in ("xaxis", "yaxis")}
    return go.Figure({"data": traces, "layout": common | axes | layout}, _validate=False)


def titled(text: str, **axis: Any) -> dict[str, Any]:
    return {"title": {"text": text, "standoff": 16 if axis.get("side") == "top" else 8}, **axis}
