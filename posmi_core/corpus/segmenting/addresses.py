"""Addresses of web pages and of e-mail, each of which is one word."""

from collections.abc import Iterator

import regex

from posmi_core.corpus.segmenting.scripts import UNSPACED

_LETTER = rf"[\w--{UNSPACED}]"
_HOST = rf"[{_LETTER}\-]{{1,63}}+(?:\.[{_LETTER}\-]{{1,63}}+){{1,8}}"
_PART = rf"[{_LETTER}\-.~:/?#@!$&*+,;=%']"
_PATH = rf"(?:{_PART}|\({_PART}*+\)|(?<=[/=]){UNSPACED}++){{1,2000}}(?<![.,;:!?'*])"
_DOMAIN = r"(?=\d*+[A-Za-z])(?:[A-Za-z0-9\-]{1,63}+\.){1,8}[a-z]{2,24}+"

ADDRESS = regex.compile(
    rf"""(?V1x) (?<!{_LETTER}) (?:
        (?i: [a-z]{{2,12}}+:// | www\. | mailto: ) {_PATH}
      | {_LETTER} [{_LETTER}.+%'\-]{{0,63}}+ @ {_HOST}
      | (?<![.\-'’]) {_DOMAIN} (?! [\-'’.]?{_LETTER} ) (?: (?=/|:\d|\?\w+=) {_PATH} )?
    )"""
)
_SIGN = regex.compile(r"\.\w")  # beside @, :// and mailto:


def address_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where the addresses are. The search is slow, so it only looks around the signs of one."""
    if "@" in text or "://" in text or "mailto:" in text:
        yield from (address.span() for address in ADDRESS.finditer(text))
        return
    end = 0
    while sign := _SIGN.search(text, end):
        start = text.rfind(" ", end, sign.start()) + 1
        end = found if (found := text.find(" ", sign.end())) >= 0 else len(text)
        for address in ADDRESS.finditer(text[start:end]):
            yield start + address.start(), start + address.end()
