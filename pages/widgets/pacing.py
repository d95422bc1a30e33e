"""Showing the top of a page first.

The browser builds all that has reached it before it paints any of it, and each chart or table
takes it about a tenth of a second. So a page that is opened holds the rest back for a moment.
"""

import time
from dataclasses import dataclass

from pages.widgets.state import remembered

PAUSE = 0.2  # seconds, for which the browser is busy anyway


@dataclass
class _Visit:
    page: str = ""
    arriving: bool = False


def begin(page: str) -> None:
    visit = remembered(_Visit)
    visit.page, visit.arriving = page, visit.page not in ("", page)


def let_browser_paint() -> None:
    """Call it below a page's main chart. It waits once, and only on coming from another page."""
    if (visit := remembered(_Visit)).arriving:
        visit.arriving = False
        time.sleep(PAUSE)
