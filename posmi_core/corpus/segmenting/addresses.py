"""Addresses of web pages and of e-mail, each of which is one word."""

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
may_hold_address = regex.compile(r"@|://|mailto:|\.\w").search
