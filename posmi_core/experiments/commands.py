"""The command that repeats an experiment: how it names corpora, and what it tells."""

import os
import re
import shlex
from collections.abc import Sequence

from posmi_core.corpus.text import Corpus
from posmi_core.support.errors import quote

STORED = "stored:"


def stored_digest(argument: str) -> str | None:
    """If the argument names a corpus in the workspace, and no file."""
    named = re.fullmatch(STORED + "([0-9a-f]{16})", argument)
    return named[1] if named and not os.path.exists(argument) else None


def corpus_arguments(corpora: Sequence[Corpus]) -> list[str]:
    """Files and their reading options. A corpus that these cannot give comes from the workspace."""
    places, shared = list[str](), None
    for corpus in corpora:
        read_with = corpus.sources[0].arguments if corpus.sources else ""
        files, *options = shlex.split(read_with) or [""]
        if files and files not in places and shared in (None, options):
            places, shared = [*places, files], options
        else:
            places.append(STORED + corpus.digest)
    return [*places, *(shared or ())]


def corpus_notes(corpora: Sequence[Corpus], arguments: Sequence[str]) -> list[str]:
    return [
        f"The command cannot read {quote(corpus.name)} from files, and takes it from the workspace "
        f"as {STORED}{corpus.digest}. Elsewhere, give in its place the file that the "
        "Experiments page saves of it."
        for corpus in corpora
        if STORED + corpus.digest in arguments
    ]


def flags_of(command: str) -> list[tuple[str, str]]:
    """The names and values of a command's flags."""
    pairs = (word[2:].partition("=") for word in shlex.split(command) if word.startswith("--"))
    return [(name, value) for name, _, value in pairs]


def held_out_share(command: str) -> float:
    return float(dict(flags_of(command)).get("held-out", 0))
