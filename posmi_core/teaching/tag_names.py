"""The tags on offer, and how a tag that a user gives is matched to one that the model has."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from posmi_core.corpus.builder import normalise
from posmi_core.corpus.upos import UPOS
from posmi_core.model.corrections import Corrections


def _checked_tags(corrections: Corrections) -> list[str]:
    """Return the tags that only spot checks have used, so that no cluster has them."""
    return [tag for tag in corrections.checks.values() if isinstance(tag, str)]


def offered_tags(corrections: Corrections) -> list[str]:
    """Return the model's tags, in an order that gives no guess away.

    The universal tags are offered too, unless most of the model's are others.
    """
    names = {corrections.names[c] for c in corrections.clusters if corrections.names[c] != str(c)}
    names.update(_checked_tags(corrections))
    others = sorted(names.difference(UPOS), key=str.casefold)
    return sorted(names, key=str.casefold) if 2 * len(others) > len(names) else [*UPOS, *others]


def _key(tag: str) -> str:
    """Return what is left of a tag however it is typed."""
    folded = unicodedata.normalize("NFKC", tag).casefold()
    return folded.rstrip(".") if folded.rstrip(".").isalpha() else folded


def match_tags(tags: Sequence[str], corrections: Corrections, typed: bool) -> dict[str, str]:
    """Return each tag as the model spells it, or will spell it if it is new.

    typed: whether they were typed one by one. If not, they are a tag set, whose letter case is
        kept where it may tell that set from the model's.
    """
    clean = {tag: " ".join(normalise(tag).split()) for tag, _ in Counter(tags).most_common()}
    names, keys = [*corrections.names, *_checked_tags(corrections)], {*map(_key, clean.values())}
    by_key = {_key(name): name for name in reversed(names)}
    offered = {_key(name): name for name in offered_tags(corrections)} | by_key
    if typed and keys <= offered.keys():
        by_key = offered
    if not typed and not keys <= by_key.keys():
        return clean
    return {
        tag: name if name in names else by_key.setdefault(_key(name), name)
        for tag, name in clean.items()
    }
