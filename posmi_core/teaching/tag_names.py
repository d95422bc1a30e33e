"""The tags on offer, and how a tag that a user writes is matched to one that the model has."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from posmi_core.corpus.builder import normalise
from posmi_core.corpus.upos import UPOS
from posmi_core.model.corrections import Corrections
from posmi_core.teaching.abbreviations import full_name, likely_meant, spelling_key
from posmi_core.teaching.batches import AnswerBatch

LEAST_IN_A_TAG_SET = 3  # tags that are not universal, before they are taken to replace those
MOST_WITHOUT_CASE = 50  # tags in a corpus. A larger set may tell `Pp` from `PP`
NO_ANSWER = re.compile(r"\?+|#?n/a|<?not sure>?|unsure|unknown|don['’]t know|skip|\*\*\*")
DASHES = re.compile(r"[-–—]+")  # no answer in a sheet, but a tag in some corpora
EITHER = re.compile(r"\s*[/|]\s*| or ")


def clean(tag: str) -> str:
    return " ".join(normalise(tag).split())


def _checked_tags(corrections: Corrections) -> list[str]:
    """Return the tags that only spot checks have used, so that no cluster has them."""
    return [tag for tag in corrections.checks.values() if isinstance(tag, str)]


def _tags(corrections: Corrections) -> tuple[list[str], list[str]]:
    """Return the user's tags, oldest first; and the method's universal tags that no answer uses."""
    taught, users, methods = corrections.taught_clusters(), list[str](), list[str]()
    for cluster in filter(corrections.is_named, corrections.clusters):
        name = corrections.names[cluster]
        as_trained = corrections.first_names[cluster : cluster + 1] == (name,)
        (methods if as_trained and name in UPOS and cluster not in taught else users).append(name)
    users = list(dict.fromkeys(users + _checked_tags(corrections)))
    return users, [name for name in methods if name not in users]


def _is_another_tag_set(uses: Counter[str], others: Iterable[str]) -> bool:
    """Whether some of the tags are many enough, and used enough, to replace the universal ones."""
    counts = [uses[tag] for tag in others]
    return len(counts) >= LEAST_IN_A_TAG_SET and 2 * sum(counts) > uses.total()


def offered_tags(corrections: Corrections) -> list[str]:
    """Return the tags to choose from. Their order gives no guess away, and a new one comes last.

    These are the universal tags and the user's, unless the user has another tag set. Then the
    universal ones go, but for PUNCT, which dictionaries lack.
    """
    users, methods = _tags(corrections)
    others, uses = [tag for tag in users if tag not in UPOS], Counter(users)
    uses.update(corrections.names[cluster] for cluster in corrections.taught_uses())
    in_full = set(map(full_name, others))
    if not _is_another_tag_set(uses, others):
        return [*(tag for tag in UPOS if tag in users or full_name(tag) not in in_full), *others]
    needs_punctuation = "PUNCT" in users or ("PUNCT" in methods and "punctuation" not in in_full)
    return list(dict.fromkeys(["PUNCT"] * needs_punctuation + users))


def _same_spelling(tag: str, names: Iterable[str]) -> str | None:
    alike = [name for name in names if spelling_key(name) == spelling_key(tag)]
    return tag if tag in alike else next(iter(alike), None)


def as_spelled(tag: str, corrections: Corrections) -> str:
    """Return a typed tag as the model spells it: `noun` is NOUN. A new one stays as it is."""
    users, methods = _tags(corrections)
    known = [*methods, *offered_tags(corrections)]
    return _same_spelling(tag := clean(tag), users) or _same_spelling(tag, known) or tag


class TagMatch(NamedTuple):
    """How a tag in a batch is read."""

    names: tuple[str, ...]  # none if it is no answer, and several if it leaves a choice
    uses: int  # how often the batch has it
    is_new: bool = False  # whether it adds a tag that was not on offer
    perhaps: str | None = None  # a tag of the model's that a new one may mean


def match_tags(batch: AnswerBatch, corrections: Corrections) -> dict[str, TagMatch]:
    """Return how each tag of a batch is read, the commonest first."""
    written = Counter([*batch.tags(), *batch.checks.values()])
    labels = {corrections.names[cluster] for cluster in corrections.clusters}
    offered = offered_tags(corrections)
    known = {*map(spelling_key, [*labels, *offered])}
    in_batch = {spelling_key(clean(tag)) for tag in written}

    def parts_of(tag: str) -> list[str]:
        if tag in labels or tag in offered:
            return [tag]
        if NO_ANSWER.fullmatch(tag.casefold()) or (batch.typed and DASHES.fullmatch(tag)):
            return []
        parts = EITHER.split(tag)
        are_tags = [spelling_key(part) in known or spelling_key(part) in in_batch for part in parts]
        return parts if all(parts) and (any if batch.typed else all)(are_tags) else [tag]

    parts = {tag: parts_of(clean(tag)) for tag in written}
    uses = Counter[str]()
    for tag, pieces in parts.items():
        uses.update(dict.fromkeys(pieces, written[tag]))
    spelled, matches = _spell_tag_set(uses, batch, corrections), {}
    for tag, count in written.most_common():
        if tag in batch.confirmed:
            names = tuple(filter(None, [clean(batch.confirmed[tag])]))
        else:
            names = tuple(dict.fromkeys(spelled[part] for part in parts[tag]))
        is_new = not all(name in labels or name in offered for name in names)
        matches[tag] = TagMatch(names, count, is_new)
    given = {name for match in matches.values() for name in match.names}
    candidates = _tags(corrections)[0]
    if not _is_another_tag_set(written, [tag for tag in written if matches[tag].is_new]):
        candidates += offered
    candidates = [name for name in candidates if batch.typed or name not in given]
    for tag, match in matches.items():
        if match.is_new and len(match.names) == 1 and tag not in batch.confirmed:
            matches[tag] = match._replace(perhaps=likely_meant(match.names[0], candidates))
    return matches


def _spell_tag_set(
    uses: Counter[str], batch: AnswerBatch, corrections: Corrections
) -> dict[str, str]:
    """Return the model's name for each tag, or the name that it is to be added with."""
    users, methods = _tags(corrections)
    universal = [*methods, *offered_tags(corrections)]
    if batch.on_screen:
        return {tag: tag if tag in universal else as_spelled(tag, corrections) for tag in uses}
    heeds_case = not batch.typed and len(uses) > MOST_WITHOUT_CASE
    names = {tag: tag for tag in uses if tag in users or corrections.is_number(tag)}
    names |= {tag: name for tag, name in _renamed(batch, corrections).items() if tag in uses}

    def left() -> list[str]:
        return [tag for tag, _ in uses.most_common() if tag not in names]

    def match_spellings(targets: list[str]) -> None:
        for tag in left():
            if (name := _same_spelling(tag, targets)) and (name == tag or not heeds_case):
                names[tag] = name

    def match_abbreviations(targets: list[str]) -> None:
        """A corpus or a dictionary that has both `n` and `Noun` may mean two things by them."""
        free = [name for name in targets if batch.typed or name not in names.values()]
        by_full_name = {full_name(name): name for name in reversed(free)}
        for tag in () if heeds_case else left():
            if name := by_full_name.get(full_name(tag)):
                names[tag] = name

    match_spellings(users)
    match_abbreviations(users)
    if all(_same_spelling(tag, universal if batch.typed else methods) for tag in left()):
        match_spellings(universal)
    elif batch.typed:
        match_spellings(methods)
    others = [tag for tag in left() if tag not in universal]
    if (users or methods) and not _is_another_tag_set(uses, others):
        match_spellings(universal)
        match_abbreviations(methods)
    commonest: dict[str, str] = {}
    for tag in left():
        names[tag] = tag if heeds_case else commonest.setdefault(spelling_key(tag), tag)
    return names


def _renamed(batch: AnswerBatch, corrections: Corrections) -> dict[str, str]:
    """Find the tags that have been renamed or merged since the model last read these answers.

    Most of such a tag's answers are known already, under a cluster that once had that name.
    """
    written, names = set(batch.tags()), corrections.names
    now = {names[cluster] for cluster in corrections.clusters}
    former = {c: {*map(spelling_key, old)} for c, old in corrections.former_names.items()}
    votes, known = Counter[tuple[str, str]](), Counter[str]()
    for tag, clusters in _known_answers(batch, corrections) if former else ():
        known[tag] += bool(clusters)
        for cluster in clusters:
            votes[tag, names[cluster]] += spelling_key(tag) in former.get(cluster, ())
    return {
        tag: name
        for (tag, name), count in votes.items()
        if 2 * count > known[tag] and tag not in now and not _replaces(name, written, corrections)
    }


def _replaces(name: str, written: set[str], corrections: Corrections) -> bool:
    """Whether a batch uses a cluster's new name too, and so means something else by the old one."""
    merged_into = {corrections.names[cluster] for cluster in corrections.merged.values()}
    return name in written and name not in merged_into


def _known_answers(batch: AnswerBatch, corrections: Corrections) -> Iterator[tuple[str, list[int]]]:
    """Yield each answer's tag, with the clusters that the model has for the same token or word."""

    def beside(new: Mapping[Any, str], old: Mapping[Any, Any]) -> Iterator[tuple[str, list[int]]]:
        return ((tag, [old[at]]) for at, tag in new.items() if isinstance(old.get(at), int))

    yield from beside(batch.answers, corrections.answers)
    yield from beside(batch.checks, corrections.checks)
    yield from beside(batch.always, corrections.moves)
    for sentence, tags in batch.elsewhere.items():
        yield from beside(tags, corrections.elsewhere.get(sentence, {}))
    for at in batch.answers.keys() & corrections.either.keys():
        yield from ((tag, corrections.either[at]) for tag in EITHER.split(batch.answers[at]))
    for word, classes in batch.listed.items():
        yield from ((tag, corrections.listed.get(word, [])) for tag in classes)
