"""What an answer did to the other tokens, in words."""

import numpy as np

from posmi_core.model.edits import USER, ListWords, TagTokens
from posmi_core.support.errors import counted, quote
from posmi_core.teaching.reliability import SourceFit, weigh_sources
from posmi_core.teaching.session import Session

MOST_NAMED, MOST_DOUBTED = 2, 5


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
    parts = [f"{counts[first]:,} {tokens} became {_shown(after, names[first])}"]
    parts += [f"{counts[tag]:,} became {_shown(after, names[tag])}" for tag in others]
    if rest := counts.sum() - counts[[first, *others]].sum():
        parts.append(f"{rest:,} more changed")
    return ", ".join(parts[:-1]) + " and " * (len(parts) > 1) + parts[-1] + "."


def describe_sources(before: Session, after: Session, only_doubtful: bool = False) -> list[str]:
    """Say how well each dictionary or file of sentences that a step added fits the corpus."""
    added = after.corrections.edits[len(before.corrections.edits) :]
    names = {edit.source for edit in added if isinstance(edit, TagTokens | ListWords)} - {USER}
    if not names:
        return []
    fits = weigh_sources(after.baseline.features, after.corrections).fits
    wanted = (fit for fit in fits if fit.is_doubtful or not only_doubtful)
    return [_describe_fit(fit) for fit in wanted if fit.name in names]


def _describe_fit(fit: SourceFit) -> str:
    name, words = quote(fit.name), counted(fit.words, "word")
    if fit.overlap is None:
        if not fit.doubted:
            return f"{name} lists {words} of the corpus."
        examples = [*map(quote, fit.doubted[:MOST_DOUBTED])]
        examples += ["…"] * (len(fit.doubted) > MOST_DOUBTED)
        return (
            f"{name} lists {words} of the corpus. The text speaks against {len(fit.doubted):,} "
            f"of those entries, which therefore count for less: {', '.join(examples)}"
        )
    overlap = f"it has {fit.overlap:.0%} as many of the corpus's commonest words as expected"
    if fit.is_taken_whole and fit.is_doubtful:
        return f"{name} is too short to tell whether it fits the corpus. Its tags count in full."
    if fit.is_taken_whole:
        return f"{name} fits the corpus: {overlap}. Its tags count in full."
    if fit.is_same_language:
        return (
            f"{name} has the corpus's words, but its tags mostly disagree with their use. "
            "Only those of its sentences that the corpus has are learned from."
        )
    return (
        f"{name} seems to be in another language: {overlap}. It only gives hints about the "
        f"{words} that the two share, and seems right about {fit.reliability:.0%} of those."
    )


def _shown(session: Session, label: str) -> str:
    if session.corrections.is_number(label):
        return f"cluster {label}"
    return label if label.isupper() else quote(label)
