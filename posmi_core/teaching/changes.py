"""What an answer did to the other tokens, in words."""

import numpy as np

from posmi_core.support.errors import quote
from posmi_core.teaching.session import Session

MOST_NAMED = 2


def describe_change(before: Session, after: Session) -> str:
    """Say how many tokens took which label. Those that the user tagged meanwhile do not count."""
    names = sorted({*before.names, *after.names})
    was, now = (
        np.array(list(map(names.index, session.names)), np.int16)[session.labels]
        for session in (before, after)
    )
    changed = was != now
    answered = before.corrections.answers.items() ^ after.corrections.answers.items()
    changed[[position for position, _ in answered]] = False
    changed &= before.labelling.decoder.word_tags() == after.labelling.decoder.word_tags()
    if not (counts := np.bincount(now[changed])).any():
        return "No other token changed."
    first, *others = [tag for tag in np.argsort(-counts, kind="stable") if counts[tag]][:MOST_NAMED]
    tokens = "other token" + "s" * int(counts[first] != 1)
    parts = [f"{counts[first]:,} {tokens} became {_shown(names[first])}"]
    parts += [f"{counts[tag]:,} became {_shown(names[tag])}" for tag in others]
    if rest := counts.sum() - counts[[first, *others]].sum():
        parts.append(f"{rest:,} more changed")
    return ", ".join(parts[:-1]) + " and " * (len(parts) > 1) + parts[-1] + "."


def _shown(name: str) -> str:
    return f"cluster {name}" if name.isdecimal() else name if name.isupper() else quote(name)
