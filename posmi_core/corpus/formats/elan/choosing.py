"""Which tiers hold the language's own text, and which its words, classes and translation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from posmi_core.corpus.files import FileLayout, InputFile
from posmi_core.corpus.formats import tiers
from posmi_core.corpus.formats.elan.annotations import Annotation, Tier
from posmi_core.corpus.formats.interlinear import aligned, as_class, look_like_classes
from posmi_core.corpus.formats.reader import NO_COLUMN
from posmi_core.corpus.formats.tiers import Role

SURVEYED = 2_000  # annotations
MOST_LABELS = 8


@dataclass(frozen=True)
class SpeakerTiers:
    """One speaker's tier of text, and the tiers that go with it."""

    text: Tier
    words: Tier | None  # which may be the text's own
    classes: Tier | None
    reference: Tier | None
    translations: list[Tier]
    glosses: Tier | None
    morphemes: Tier | None


def text_tiers(file: InputFile, every_tier: list[Tier], samples: dict[str, str]) -> list[Tier]:
    """The tiers that the user named, or else the topmost that may be text, one for a speaker."""
    if asked := tiers.asked_tiers(file, samples, "tier"):
        return [tier for tier in every_tier if tier.name in asked]
    unnamed = [tier for tier in every_tier if tier.role is Role.UNKNOWN and not _holds_ids(tier)]
    unnamed = [tier for tier in unnamed if not _holds_labels(tier)]
    named = [tier for tier in every_tier if tier.role is Role.TEXT and not _holds_ids(tier)]
    found = [t for t in (*named, *unnamed) if not set(t.ancestors()) & set(named)]
    found = [t for t in found if t in named or not set(t.ancestors()) & {*named, *unnamed}]
    found = [t for t in found if t not in unnamed or not any(t in n.ancestors() for n in named)]
    if named:  # beside which only another speaker's tier of the same type can be text
        speakers, types = {tier.speaker for tier in named}, {tier.type for tier in named}
        others = [t for t in unnamed if t.speaker not in ("", *speakers) and t.type in types]
        found = [tier for tier in found if tier in named or tier in others]
    found = found or [tier for tier in every_tier if tier.role is Role.WORDS]
    if len(found) == 1 or (found and _take_turns(found)):
        return found
    raise tiers.choice(file, "it is unclear which tier holds the text.", samples)


def _take_turns(found: list[Tier]) -> bool:
    """Whether each is another speaker's. A translation would have its original's times."""
    speakers = {tier.speaker for tier in found} - {""}
    kinds = {" ".join(tiers.parts_of(tier.name)) for tier in found}
    alike = len(kinds) == 1 and (found[0].role is Role.TEXT or kinds == {"speaker"})
    if any(tier.role is Role.UNKNOWN and tiers.names_a_language(tier.name) for tier in found):
        return False
    if len(speakers) < len(found) and not alike:
        return False
    spans = [a.span for tier in found for a in tier.annotations if a.value and any(a.span)]
    return (alike and len(speakers) == len(found)) or len(set(spans)) >= 0.7 * len(spans)


def _holds_ids(tier: Tier) -> bool:
    values = tier.values[:SURVEYED]
    stems = {re.sub(r"\d+", "0", value) for value in values}
    numbered = all(stem.count("0") == 1 if " " in stem else "0" in stem for stem in stems)
    return numbered and len(set(values)) == len(values) and len(stems) <= max(1, len(values) / 3)


def _holds_labels(tier: Tier) -> bool:
    """Whether a tier repeats a few labels, such as who is speaking."""
    values = tier.values[:SURVEYED]
    return 4 * len(set(values)) <= min(len(values), 4 * MOST_LABELS)


def is_of_words(tier: Tier) -> bool:
    """Whether each annotation is a word, or a part of one."""
    if tier.role in (Role.WORDS, Role.MORPHEMES):
        return 2 * sum(" " in value for value in tier.values[:SURVEYED]) <= len(tier.values)
    if tier.parent is None or tier.role is Role.REFERENCE:
        return False
    if not tier.divides:
        return is_of_words(tier.parent)
    values = tier.values[:SURVEYED]
    return 10 * sum(" " in value for value in values) < len(values) and not _holds_ids(tier)


def _spells(tier: Tier, text: Tier) -> bool:
    """Whether its annotations are mostly the text's words over again."""
    pairs = [(a.value, a.near(tier)) for a in text.annotations[:SURVEYED]]
    same = [
        [_letters(word) for word in value.split() if _letters(word)]
        == [_letters(word.value) for word in words if _letters(word.value)]
        for value, words in pairs
        if words
    ]
    return 2 * sum(same) > len(same)


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, word.casefold()))


def speaker_tiers(
    text: Tier,
    every_tier: list[Tier],
    chosen: list[Tier],
    tag_column: str | None,
    layout: FileLayout,
) -> SpeakerTiers:
    """The tiers that go with `text`, which is one of the `chosen` tiers of text."""
    others = [tier for tier in every_tier if tier not in chosen]
    words = text if is_of_words(text) else _word_tier(text, others, tag_column)
    translations = _translation_tiers(others)
    references = [tier for tier in others if tier.role is Role.REFERENCE]
    references += [t for t in text.ancestors() if t in others and _holds_ids(t)]
    classes = None if tag_column == NO_COLUMN else _classes(text, words, others, tag_column)
    others = [tier for tier in others if tier is not classes]  # gold tags are never a layer
    glosses = [tier for tier in others if tier.layer_role is Role.GLOSSES]
    glosses.sort(key=lambda tier: tiers.gloss_rank(tier.name))
    morphemes = [tier for tier in others if tier.layer_role is Role.MORPHEMES]
    morphemes = [] if text.layer_role is Role.MORPHEMES else morphemes

    def for_layer(asked: Sequence[str], recognised: list[Tier]) -> list[Tier]:
        by_name = {tier.name: tier for tier in others}
        names = tiers.for_layer(asked, by_name, (t.name for t in recognised if t is not classes))
        return _beside(text, [by_name[name] for name in names])

    return SpeakerTiers(
        text,
        words,
        classes,
        next(iter(_beside(text, references)), None),
        for_layer(layout.translation_tiers, translations),
        next(iter(for_layer(layout.gloss_tier, glosses)), None),
        next(iter(for_layer(layout.morpheme_tier, morphemes)), None),
    )


def _word_tier(text: Tier, others: list[Tier], tag_column: str | None) -> Tier | None:
    """The tier that divides the text's sentences into words, known by its name or its content."""
    below = [tier for tier in others if text in tier.ancestors() and tier.divides]
    if text.parent and not text.divides:  # its words may hang from the same reference
        below += [tier for tier in others if tier.parent is text.parent and tier.divides]
    named = [tier for tier in below if tier.role is Role.WORDS]
    if "posmi" in (tag_column or ""):
        named += [tier for tier in below if tier.type == tiers.ADDED_WORDS]
    spelling = (t for t in below if t.role in (Role.UNKNOWN, Role.TEXT) and _spells(t, text))
    return named[0] if named else next(spelling, None)


def _translation_tiers(others: list[Tier]) -> list[Tier]:
    """The tiers that may translate sentences, the likeliest first."""
    ranks = {t: rank for t in others if (rank := tiers.translation_rank(t.name)) is not None}
    ranks |= {tier: 0 for tier in others if tier.role is Role.TRANSLATION and tier not in ranks}
    return [tier for tier in sorted(ranks, key=ranks.__getitem__) if not is_of_words(tier)]


def _beside(text: Tier, candidates: list[Tier]) -> list[Tier]:
    """The candidates in the text's family; or else those that stand alone and are nobody else's."""
    family = {text, *text.ancestors()}
    related = [tier for tier in candidates if family & {tier, *tier.ancestors()}]
    return related or [t for t in candidates if not t.parent and t.speaker in ("", text.speaker)]


def _classes(text: Tier, words: Tier | None, others: list[Tier], asked: str | None) -> Tier | None:
    """The tier with a class for each word. One that the user names may hold any values."""
    patterns = (asked, f"{asked}@*") if asked else ()
    names = [name for p in patterns for name in tiers.matching(p, (t.name for t in others))]
    for tier in others:
        if not (tier.name in names if asked else tier.role is Role.CLASSES):
            continue
        if words and words in tier.ancestors():
            if _has_class_under_each_word(tier, words, bool(asked)):
                return tier
        elif tier.parent in (text, text.parent or text) and _has_lines_of_classes(
            tier, text, bool(asked)
        ):
            return tier
    return None


def _has_class_under_each_word(tier: Tier, words: Tier, is_asked: bool) -> bool:
    """Whether a tier that hangs from the words has one class for each, and none for morphemes."""
    between = tier.ancestors()[: tier.ancestors().index(words)]
    by_word = [(word.value, word.on(tier)) for word in words.annotations[:SURVEYED]]
    lemmas = [t for t in between if "lemma" in tiers.parts_of(t.name)]  # each an analysis
    several = not lemmas and any(len(tags) > 1 for _, tags in by_word)
    if several or any(t.divides and t not in lemmas for t in between):
        return False
    pairs = [(word, as_class(tags[0].value)) for word, tags in by_word if tags]
    return is_asked or look_like_classes(pairs)


def _has_lines_of_classes(tier: Tier, text: Tier, is_asked: bool) -> bool:
    """Whether a tier beside the sentences has as many classes as each of them has words."""
    lines = [(a.value.split(), line_of(a, tier)) for a in text.annotations[:SURVEYED]]
    fitting = [(words, tags) for words, line in lines if line and (tags := aligned(words, line))]
    pairs = [pair for words, tags in fitting for pair in zip(words, tags, strict=True)]
    mostly = len(fitting) >= 0.9 * sum(bool(line) for _, line in lines)
    return bool(fitting) and (is_asked or (mostly and look_like_classes(pairs)))


def line_of(sentence: Annotation, tier: Tier) -> list[str]:
    """The items on a tier that hangs from a sentence, or from its parent."""
    return [item for annotation in sentence.near(tier) for item in annotation.value.split()]
