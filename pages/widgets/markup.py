"""Users' text, made safe for Markdown."""

import re

PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")

# Emoji codes, links and arrows are recognised after escapes are removed, so an invisible
# word joiner has to break them up.
LATE_SYNTAX = re.compile(r":(?=[\w+/-]+:|//)|www(?=\.)|@(?=\w)|<(?=[-=])|[->~](?=[>=])|-(?=-\s)")


def plain(text: object) -> str:
    """Markdown that shows the text as it is."""
    return PUNCTUATION.sub(r"\\\g<0>", LATE_SYNTAX.sub("\\g<0>\N{WORD JOINER}", str(text)))
