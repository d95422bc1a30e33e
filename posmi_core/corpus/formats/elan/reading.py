"""Tiers as sentences, in the order in which they were spoken."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats import interlinear, tiers
from posmi_core.corpus.formats.elan import eaf, export
from posmi_core.corpus.formats.elan.annotations import UNSPOKEN, Annotation, Tier, Timeline
from posmi_core.corpus.formats.elan.choosing import (
    SpeakerTiers,
    is_of_words,
    line_of,
    speaker_tiers,
    text_tiers,
)
from posmi_core.corpus.formats.interlinear import Groups, aligned, as_class, is_word
from posmi_core.corpus.formats.reader import NO_COLUMN, FileContents
from posmi_core.corpus.formats.sizing import refuse_long
from posmi_core.corpus.formats.tiers import LayerTiers, Role
from posmi_core.corpus.formats.transcripts import Transcript, Utterance
from posmi_core.corpus.layers import distinct_keys

PAUSE = 400  # milliseconds, which end a sentence of words that hang from none


class Place(NamedTuple):
    speaker: SpeakerTiers
    sentence: Annotation  # or the first of words that hang from none
    words: list[Annotation | None]  # each word's own annotation; or empty if none has one


def _sentences(speaker: SpeakerTiers) -> Iterator[tuple[Annotation, list[Annotation]]]:
    """Each sentence's annotation, with those of its words if it has any."""
    text = speaker.text
    if speaker.words is not text:
        yield from ((sentence, sentence.near(speaker.words)) for sentence in text.annotations)
    elif above := next((tier for tier in text.ancestors() if not is_of_words(tier)), None):
        yield from ((sentence, sentence.on(text)) for sentence in above.annotations)
    else:
        words, numbers = sorted(text.annotations, key=lambda a: a.span), dict[Annotation, int]()
        for before, word in zip([None, *words], words, strict=False):
            ended = before and (word.span[0] - before.span[1] > PAUSE or before.value.endswith("."))
            numbers[word] = numbers[before] + bool(ended) if before else 0
        for _, group in groupby(words, numbers.__getitem__):
            yield (sentence := list(group))[0], sentence


def _words(
    speaker: SpeakerTiers, sentence: Annotation, listed: list[Annotation]
) -> tuple[list[str], Place]:
    """The words in the text's spelling and punctuation, unless a tier lists other words."""
    listed = [word for word in listed if word.value not in ("", *UNSPOKEN)]
    written = [] if speaker.words is speaker.text else sentence.value.split()
    written = [word for word in written if word not in UNSPOKEN]
    if not listed:
        return written, Place(speaker, sentence, [])
    if all(is_word(w.value) for w in listed) and len(listed) == len(list(filter(is_word, written))):
        rest = iter(listed)
        placed = [next(rest) if is_word(word) else None for word in written]
        return written, Place(speaker, sentence, placed)
    return [" ".join(word.value.split()) for word in listed], Place(speaker, sentence, list(listed))


def _tags(words: list[str], place: Place) -> list[str]:
    speaker, classes = place.speaker, place.speaker.classes
    if classes is None:
        return []
    if speaker.words not in classes.ancestors():
        return aligned(words, line_of(place.sentence, classes)) or []
    found = ({a.value for a in word.on(classes)} if word else set() for word in place.words)
    return [as_class(" ".join(tags.pop().split())) if len(tags) == 1 else "" for tags in found]


def _layers(words: list[str], place: Place) -> tuple[Sequence[str], Sequence[str]]:
    """The morphemes and the gloss of each word, if the file has a tier of either."""
    speaker = place.speaker
    if not (speaker.morphemes or speaker.glosses):
        return (), ()

    def under_words(tier: Tier | None, like: Groups | None) -> Groups | None:
        """A tier's items for each word. They hang from the words, or else are in their order."""
        if tier is None:
            return None
        if speaker.words in tier.ancestors():
            return [_values_below(word, tier) if word else [] for word in place.words]
        items = line_of(place.sentence, tier)
        return interlinear.grouped_like(like, items) or interlinear.grouped_by_breaks(words, items)

    morphemes = under_words(speaker.morphemes, None)
    return interlinear.of_groups(len(words), morphemes, under_words(speaker.glosses, morphemes))


def _values_below(word: Annotation, tier: Tier) -> list[str]:
    """A word's values on a tier. One of its morphemes that has none gets a placeholder."""
    return [
        value
        for parent in word.on(tier.parent)
        for value in [a.value for a in parent.on(tier) if a.value] or ["***"]
    ]


def _clock(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds % export.RECORDING, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1_000:06.3f}"


def _utterances(file: InputFile, speakers: list[SpeakerTiers]) -> Iterator[Utterance[Place]]:
    timeline, recording = cache(Timeline), PurePath(file.name).stem

    def beside(sentence: Annotation, tier: Tier | None) -> str:
        found = sentence.near(tier)
        if tier and tier.parent is None and not found and any(sentence.span):
            found = list(filter(None, [timeline(tier).around(*sentence.span)]))
        return " ".join(word for annotation in found for word in annotation.value.split())

    spoken = [(speaker, *sentence) for speaker in speakers for sentence in _sentences(speaker)]
    for speaker, sentence, listed in sorted(spoken, key=lambda spoken: spoken[1].span[0]):
        words, place = _words(speaker, sentence, listed)
        time = f" {_clock(sentence.span[0])}" * any(sentence.span)
        reference = beside(sentence, speaker.reference) or recording + time
        keys = distinct_keys(tier.language for tier in speaker.translations)
        translations = {
            k: beside(sentence, t) for k, t in zip(keys, speaker.translations, strict=True)
        }
        tags, (morphemes, glosses) = _tags(words, place), _layers(words, place)
        yield Utterance(words, tags, reference, translations, place, False, glosses, morphemes)


def _names(found: Iterable[Tier | None]) -> list[str]:
    return list(dict.fromkeys(tier.name for tier in found if tier))


def transcript(
    file: InputFile, every_tier: list[Tier], tag_column: str | None
) -> Transcript[Place]:
    if not (used := [tier for tier in every_tier if tier.values]):
        raise file.error(None, "none of its tiers has any text.")
    samples = {tier.name: tiers.sample_of(tier.values) for tier in used}
    chosen = text_tiers(file, used, samples)
    refuse_long(file, (len(value.split()) for tier in chosen for value in tier.values))
    speakers = [speaker_tiers(tier, used, chosen, tag_column, file.layout) for tier in chosen]
    classes = _names(speaker.classes for speaker in speakers)
    if tag_column not in (None, NO_COLUMN) and not classes:
        raise tiers.no_tag_tier(file, tag_column or "", "tier")
    layers = LayerTiers(
        _names(tier for speaker in speakers for tier in speaker.translations),
        _names(speaker.glosses for speaker in speakers),
        _names(speaker.morphemes for speaker in speakers),
    )
    notes = tiers.described(file, samples, _names(chosen), layers)
    named = [t.name for t in used if tiers.role_of(t.name) is Role.CLASSES and t not in chosen]
    if named and not classes and not tag_column:
        notes.append(f"{tiers.listed(named, 'or')} is not a class for each word.")
    return Transcript(
        file,
        _utterances(file, speakers),
        ", ".join(classes) or None,
        notes,
        samples,
        all(tier.layer_role is Role.MORPHEMES for tier in chosen),
        next((speaker.glosses.language for speaker in speakers if speaker.glosses), ""),
    )


def read(file: InputFile, tag_column: str | None) -> FileContents:
    return transcript(file, eaf.read_document(file).tiers, tag_column).contents


def read_export(file: InputFile, tag_column: str | None) -> FileContents:
    return transcript(file, export.read_tiers(file), tag_column).contents
