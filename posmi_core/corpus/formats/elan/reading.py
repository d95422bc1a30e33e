"""Tiers as sentences, in the order in which they were spoken."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats import tiers
from posmi_core.corpus.formats.elan import eaf, export
from posmi_core.corpus.formats.elan.annotations import UNSPOKEN, Annotation, Tier, Timeline
from posmi_core.corpus.formats.elan.choosing import (
    Voice,
    is_of_words,
    line_of,
    text_tiers,
    voice_of,
)
from posmi_core.corpus.formats.reader import NO_COLUMN, Reading
from posmi_core.corpus.formats.sizing import refuse_long
from posmi_core.corpus.formats.tiers import Role
from posmi_core.corpus.formats.transcripts import (
    Transcript,
    Utterance,
    aligned,
    as_class,
    is_word,
    transcript_of,
)

PAUSE = 400  # milliseconds, which end a sentence of words that hang from none


class Place(NamedTuple):
    voice: Voice
    sentence: Annotation  # or the first of words that hang from none
    words: list[Annotation | None]  # each word's own annotation; or empty if none has one


def _sentences(voice: Voice) -> Iterator[tuple[Annotation, list[Annotation]]]:
    """Each with the annotations of its words, if it has any."""
    text = voice.text
    if voice.words is not text:
        yield from ((own, own.near(voice.words)) for own in text.annotations)
    elif above := next((tier for tier in text.ancestors() if not is_of_words(tier)), None):
        yield from ((own, own.on(text)) for own in above.annotations)
    else:
        words, numbers = sorted(text.annotations, key=lambda own: own.span), dict[Annotation, int]()
        for before, own in zip([None, *words], words, strict=False):
            ended = before and (own.span[0] - before.span[1] > PAUSE or before.value.endswith("."))
            numbers[own] = numbers[before] + bool(ended) if before else 0
        for _, group in groupby(words, numbers.__getitem__):
            yield (sentence := list(group))[0], sentence


def _words(voice: Voice, sentence: Annotation, own: list[Annotation]) -> tuple[list[str], Place]:
    """The text's own spelling and punctuation, unless its words are divided otherwise."""
    own = [word for word in own if word.value not in ("", *UNSPOKEN)]
    written = [] if voice.words is voice.text else sentence.value.split()
    written = [word for word in written if word not in UNSPOKEN]
    if not own:
        return written, Place(voice, sentence, [])
    if all(is_word(w.value) for w in own) and len(own) == len(list(filter(is_word, written))):
        rest = iter(own)
        placed = [next(rest) if is_word(word) else None for word in written]
        return written, Place(voice, sentence, placed)
    return [" ".join(word.value.split()) for word in own], Place(voice, sentence, list(own))


def _tags(words: list[str], place: Place) -> list[str]:
    voice, classes = place.voice, place.voice.classes
    if classes is None:
        return []
    if voice.words not in classes.ancestors():
        return aligned(words, line_of(place.sentence, classes)) or []
    found = ({own.value for own in word.on(classes)} if word else set() for word in place.words)
    return [as_class(" ".join(tags.pop().split())) if len(tags) == 1 else "" for tags in found]


def _clock(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds % export.RECORDING, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1_000:06.3f}"


def _utterances(file: InputFile, voices: list[Voice]) -> Iterator[Utterance[Place]]:
    timeline, recording = cache(Timeline), PurePath(file.name).stem

    def beside(sentence: Annotation, tier: Tier | None) -> str:
        found = sentence.near(tier)
        if tier and tier.parent is None and not found and any(sentence.span):
            found = list(filter(None, [timeline(tier).around(*sentence.span)]))
        return " ".join(word for own in found for word in own.value.split())

    spoken = [(voice, *sentence) for voice in voices for sentence in _sentences(voice)]
    for voice, sentence, own in sorted(spoken, key=lambda spoken: spoken[1].span[0]):
        words, place = _words(voice, sentence, own)
        time = f" {_clock(sentence.span[0])}" * any(sentence.span)
        reference = beside(sentence, voice.reference) or recording + time
        translation = beside(sentence, voice.translation)
        yield Utterance(words, _tags(words, place), reference, translation, place)


def transcript(file: InputFile, all: list[Tier], tag_column: str | None) -> Transcript[Place]:
    if not (used := [tier for tier in all if tier.values]):
        raise file.error(None, "none of its tiers has any text.")
    samples = {tier.name: tiers.sample_of(tier.values) for tier in used}
    chosen = text_tiers(file, used, samples)
    refuse_long(file, (len(value.split()) for tier in chosen for value in tier.values))
    voices = [voice_of(tier, used, chosen, tag_column) for tier in chosen]
    classes = list(dict.fromkeys(voice.classes.name for voice in voices if voice.classes))
    if tag_column not in (None, NO_COLUMN) and not classes:
        raise tiers.no_tag_tier(file, tag_column or "", "tier")
    translations = list(dict.fromkeys(v.translation.name for v in voices if v.translation))
    notes = tiers.described(file, samples, [tier.name for tier in chosen], translations)
    named = [t.name for t in used if tiers.role_of(t.name) is Role.CLASSES and t not in chosen]
    if named and not classes and not tag_column:
        notes.append(f"{tiers.listed(named, 'or')} is not a class for each word.")
    return transcript_of(
        file, _utterances(file, voices), ", ".join(classes) or None, notes, samples
    )


def read(file: InputFile, tag_column: str | None) -> Reading:
    return transcript(file, eaf.read_document(file).tiers, tag_column).reading()


def read_export(file: InputFile, tag_column: str | None) -> Reading:
    return transcript(file, export.read_tiers(file), tag_column).reading()
