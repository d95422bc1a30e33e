"""The command that repeats an experiment: how it names corpora, and what it tells."""

import os
import re
import shlex
from collections.abc import Sequence

from posmi_core.corpus.text import Corpus
from posmi_core.support.errors import quote

STORED = "stored:"


def stored_digest(argument: str) -> str | None:
    """The digest in an argument such as stored:0a1b…, or None if the argument names a file."""
    named = re.fullmatch(STORED + "([0-9a-f]{16})", argument)
    return named[1] if named and not os.path.exists(argument) else None


def corpus_arguments(corpora: Sequence[Corpus]) -> list[str]:
    """The files and reading options that give these corpora, or else their stored digests."""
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


def describe_flags(arguments: Sequence[str], title: str) -> tuple[str, ...]:
    """Phrases such as "3 seeds", for the flags that an experiment's title does not cover."""
    phrases = []
    for name, value in _flags(arguments):
        if name == "seeds":
            phrases.append(f"{value} seed{'s' * (value != '1')}")
        elif name == "held-out":
            phrases.append(f"{100 * float(value):.3g}% held out")
        elif name == "methods" and value.replace(",", ", ") not in title:
            phrases.append(value.replace(",", ", "))
        elif name not in ("methods", "preset") and (name, value) != ("device", "cpu"):
            phrases.append(value if name == "set" else f"{name.replace('-', ' ')} {value}")
    return tuple(phrases)


def recover_from_command(command: str, title: str) -> dict[str, object]:
    """The fields of a `GridRecord` that formats 1 and 3 did not store."""
    arguments = shlex.split(command)
    share = float(dict(_flags(arguments)).get("held-out", 0))
    return {"held_out": share, "details": describe_flags(arguments, title)}


def _flags(arguments: Sequence[str]) -> list[tuple[str, str]]:
    pairs = (word[2:].partition("=") for word in arguments if word.startswith("--"))
    return [(name, value) for name, _, value in pairs]
