"""What the name of a tier or a marker says of its content, and which ones a user means."""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from posmi_core.corpus.builder import normalise
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.reader import NO_COLUMN
from posmi_core.corpus.languages import known_language
from posmi_core.support.errors import ReadError, TierError, quote

GUESSES, ADDED_WORDS = "posmi_guess", "posmi_word"
"""The tiers or markers that posmi adds."""


class Role(Enum):
    TEXT = auto()
    WORDS = auto()
    MORPHEMES = auto()
    GLOSSES = auto()
    CLASSES = auto()
    TRANSLATION = auto()
    REFERENCE = auto()
    OTHER = auto()
    UNKNOWN = auto()


TRANSLATIONS = "ft fte ftn ftr f fe fn tf te tn xe xn l free translation translations transl"
TRANSLATIONS += " freetranslation traduction traducción traduccion tradução trad übersetzung"
TRANSLATIONS += " ftf fts ftp fti xr"
LANGUAGES = "en eng english e es spa spanish español fr french français ru rus russian pt de"
LANGUAGES += " portuguese português german deutsch indonesian chinese"
GLOSSES = "ge gl g gls gloss glosses glosa glose wg gn gr gf"  # the likeliest to be English first
NAMES = {  # by the first that any part of a name is in
    Role.OTHER: "posmi note notes nt comment comments cmt com title source gesture gestures lit "
    "literal noise paragraph phones hn cf type elanbegin elanend",
    Role.MORPHEMES: "mb m morph morphs morpheme morphemes mor mph morf msa",
    Role.CLASSES: "pos ps p upos xpos wps wpos partofspeech class wordclass tag tags cat category",
    Role.TRANSLATION: TRANSLATIONS,
    Role.GLOSSES: GLOSSES,
    Role.REFERENCE: "ref reference id segnum rf block",
    Role.WORDS: "word words wd w wrd mot mots token tokens tok palabra palabras",
    Role.TEXT: "tx t text txt transcription transcript transcripción transcripcion trs utterance "
    "utterances utt ort orth orthography orthographic phrase sentence speech vernacular baseline",
}
ROLES = {role: frozenset(names.split()) for role, names in NAMES.items()}


def parts_of(name: str) -> list[str]:
    """The words of a tier's name in lower case, without the speaker of `tx@A` or `A_word-txt`."""
    name = re.sub(r"^.*_(?=(phrase|word|morph)-)", "", name.partition("@")[0])
    name = re.sub(r"(?i)part.?of.?speech", "pos", name)
    if flex := re.match(r"(phrase|word|morph)-\w+", name):
        name = flex[0]
    parts = re.findall(r"[^\W\d_]+", name.lower())
    # A lone capital, or a letter and a number, is more likely to be a speaker.
    return [part for part in parts if len(part) > 1 or part == name]


@lru_cache(1_024)
def role_of(name: str) -> Role:
    parts = parts_of(name)
    if "phrase" in parts and "gls" in parts:
        return Role.TRANSLATION
    role = next((role for role, names in ROLES.items() if names & set(parts)), Role.UNKNOWN)
    return Role.UNKNOWN if role is Role.TEXT and names_a_language(name) else role


@lru_cache(1_024)
def layer_role(name: str) -> Role | None:
    """GLOSSES or MORPHEMES for a tier that holds them. A tier of parts of speech holds neither."""
    parts, role = set(parts_of(name)), role_of(name)
    if role not in (Role.MORPHEMES, Role.GLOSSES) or parts & {"msa", *ROLES[Role.CLASSES]}:
        return None
    return Role.GLOSSES if parts & ROLES[Role.GLOSSES] else Role.MORPHEMES


def gloss_rank(name: str) -> int:
    """The order in which tiers of glosses are preferred: those of morphemes, and English, first."""
    parts, names = parts_of(name), GLOSSES.split()
    rank = min((names.index(part) for part in parts if part in names), default=len(names))
    return rank + len(names) * ("word" in parts)


def language_of(name: str) -> str:
    """The language that a tier's name gives, as in `ft_en` or `A_phrase-gls-es`, if it does.

    A marker such as `ge` does not count, since many files hold another language under it.
    """
    if flex := re.search(r"(?:phrase|word|morph)-gls-([^@]+)", name):
        return flex[1]
    return next(filter(None, map(known_language, parts_of(name))), "")


def for_layer(asked: Sequence[str], names: Iterable[str], recognised: Iterable[str]) -> list[str]:
    """The tiers to read a layer from: the `names` that the user asked for, or else `recognised`."""
    if not asked:
        return list(recognised)
    names = list(names)
    patterns = [p + speaker for p in asked if p.lower() != NO_COLUMN for speaker in ("", "@*")]
    return list(dict.fromkeys(name for pattern in patterns for name in matching(pattern, names)))


def names_a_language(name: str) -> bool:
    """Whether a tier is called after a language into which texts are commonly translated."""
    return not set(parts_of(name)).isdisjoint(LANGUAGES.split())


def translation_rank(name: str) -> int | None:
    """How likely a tier is to hold the translation: 0 is likeliest, and None is not at all."""
    listed = [*TRANSLATIONS.split(), *LANGUAGES.split()]
    ranks = [listed.index(part) for part in parts_of(name) if part in listed]
    if role_of(name) is Role.TRANSLATION:
        return min([*ranks, len(TRANSLATIONS.split()) - 1])
    return min(ranks, default=None) if role_of(name) is Role.UNKNOWN else None


def matching(pattern: str, names: Iterable[str]) -> list[str]:
    """The names that match a pattern, in which * is any text.

    Letter case counts only where it tells names apart.
    """
    pieces, names = normalise(pattern).strip().removeprefix("\\").split("*"), list(names)
    middle = "".join(f"(?>.*?{re.escape(piece)})" for piece in pieces[1:-1])
    expression = re.escape(pieces[0]) + middle + f".*{re.escape(pieces[-1])}" * (len(pieces) > 1)
    for flags in (re.NOFLAG, re.IGNORECASE):
        if found := [n for n in names if re.fullmatch(expression, normalise(n).strip(), flags)]:
            return found
    return []


def asked_tiers(file: InputFile, samples: Mapping[str, str], kind: str) -> list[str]:
    """The tiers of text that the user has named, if any. One file need not have them all."""
    found = {name for pattern in file.layout.tiers for name in matching(pattern, samples)}
    if file.layout.tiers and not found:
        raise choice(file, f"it has no {kind} {listed(file.layout.tiers, 'or')}.", samples)
    return [name for name in samples if name in found]


def choice(file: InputFile, cause: str, samples: Mapping[str, str]) -> TierError:
    advice = "Set the tier (--tier) to one or more of these:"
    return TierError(file.name, None, f"{cause} {advice}", dict(samples))


def no_tag_tier(file: InputFile, asked: str, kind: str) -> ReadError:
    return file.error(
        None,
        f"there is no {kind} {quote(asked)} with a class for each word of the text. "
        "Set the tag column (--tag-column) to another, or to none.",
    )


def listed(names: Iterable[str], word: str = "and") -> str:
    *others, last = map(quote, names)
    if len(others) > 11:
        others, last = others[:10], f"{len(others) - 9:,} more"
    return f"{', '.join(others)} {word} {last}" if others else last


class LayerTiers(NamedTuple):
    """The names of the tiers that a file's layers are read from."""

    translations: Sequence[str]
    glosses: Sequence[str]
    morphemes: Sequence[str]

    def notes(self) -> list[str]:
        subjects = ("Its translation is", "Its glosses are", "Its morphemes are")
        pairs = zip(subjects, self, strict=True)
        return [f"{subject} from {listed(names)}." for subject, names in pairs if names]


def described(
    file: InputFile, samples: Mapping[str, str], text: list[str], layers: LayerTiers
) -> list[str]:
    """Notes that say which tiers were read, and which were not."""
    notes = [f"The text is from {listed(text)}.", *layers.notes()]
    if absent := [pattern for pattern in file.layout.tiers if not matching(pattern, samples)]:
        notes.append(f"This file has no {listed(absent, 'or')}.")
    if others := [name for name in samples if name not in chain(text, *layers)]:
        notes.append(f"Not read as text: {listed(others)}.")
    return notes


def sample_of(values: Iterable[str]) -> str:
    sample = ""
    for value in filter(None, values):
        sample += " · " * bool(sample) + " ".join(value[:200].split())
        if len(sample) > 60:
            break
    return sample[:80]
