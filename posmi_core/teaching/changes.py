"""What an answer did to the other tokens, in words."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.text import Ints
from posmi_core.model.corrections import Corrections
from posmi_core.support.errors import quote

MOST_NAMED = 2


class Labelling(NamedTuple):
    corrections: Corrections
    labels: Ints


def describe_change(before: Labelling, after: Labelling) -> str:
    """Tokens whose own answers were given, changed or withdrawn do not count."""
    old, new = before.corrections, after.corrections
    names = sorted({*old.names, *new.names})
    was, now = (_numbers(own.names, names)[labels] for own, labels in (before, after))
    changed = was != now
    changed[[at for at, _ in old.answers.items() ^ new.answers.items()]] = False
    if not (counts := np.bincount(now[changed])).any():
        return "No other token changed."
    first, *others = [tag for tag in np.argsort(-counts, kind="stable") if counts[tag]][:MOST_NAMED]
    tokens = "other token" + "s" * int(counts[first] != 1)
    parts = [f"{counts[first]:,} {tokens} became {_shown(names[first])}"]
    parts += [f"{counts[tag]:,} became {_shown(names[tag])}" for tag in others]
    if rest := counts.sum() - counts[[first, *others]].sum():
        parts.append(f"{rest:,} more changed")
    return ", ".join(parts[:-1]) + " and " * (len(parts) > 1) + parts[-1] + "."


def _numbers(names: Sequence[str], among: Collection[str]) -> Ints:
    index = {name: number for number, name in enumerate(among)}
    return np.array([index[name] for name in names], np.int16)


def _shown(name: str) -> str:
    return f"cluster {name}" if name.isdecimal() else name if name.isupper() else quote(name)
