"""One code for each language that texts are commonly translated into, however a file names it."""

import re

_NAMES = {
    "en": "english eng inglés ingles inglês anglais englisch",
    "es": "spanish spa esp español espanol espagnol castellano",
    "fr": "french fra fre français francais francés",
    "pt": "portuguese por port português portugues",
    "id": "indonesian ind indo indonesia",
    "ru": "russian rus русский",
    "de": "german deu ger deutsch",
    "zh": "chinese zho chi cmn mandarin",
    "ar": "arabic ara",
    "hi": "hindi hin",
    "it": "italian ita italiano",
    "ja": "japanese jpn",
    "nl": "dutch nld",
    "sw": "swahili swa swh",
    "tr": "turkish tur",
}
_CODES = {name: code for code, names in _NAMES.items() for name in (code, *names.split())}


def known_language(name: str) -> str | None:
    """The two-letter code of a name such as `eng`, `English` or `en-GB`, if it is listed here."""
    return _CODES.get(re.split("[-_]", name.strip().lower())[0])


def language_code(name: str) -> str:
    """The two-letter code of a listed language. Any other name is kept, in lower case."""
    return known_language(name) or name.strip().lower()


def language_title(code: str) -> str:
    """`English` for `en`. A code that is not listed here is kept."""
    return _NAMES[code].split()[0].title() if code in _NAMES else code
