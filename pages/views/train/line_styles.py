"""How a run's line is drawn. Dashes tell runs apart where colours cannot."""

from typing import NamedTuple

from posmi_core.figures.markup import isolated
from posmi_core.figures.style import colour_of
from posmi_core.store.run import Run

DASHES = (), (7, 4), (2, 3), (10, 3, 2, 3), (14, 6), (2, 3, 2, 8)


class LineStyle(NamedTuple):
    colour: str
    dashes: tuple[int, ...]  # pixels drawn and left out, in turn

    @classmethod
    def of(cls, among_all: int, among_shown: int) -> "LineStyle":
        """The colour goes by a run's place among all runs, so it stays as others are hidden."""
        return cls(colour_of(among_all), DASHES[among_shown % len(DASHES)])


def legend(run: Run, style: LineStyle) -> str:
    """A piece of the run's line, and its title."""
    stops, at = [], 0
    for number, length in enumerate(style.dashes or (1,)):
        stops.append(f"{'transparent' if number % 2 else style.colour} {at}px {at + length}px")
        at += length
    line = f"background:repeating-linear-gradient(to right, {', '.join(stops)})"
    return f'<span class="posmi-line-style" style="{line}"></span><b>{isolated(run.title, 150)}</b>'
