"""Tagged text out, a sentence at a time."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.conll import relabel
from posmi_core.corpus.formats.reader import NO_TAG
from posmi_core.corpus.text import Corpus, Ints, Text

Output = Literal["tsv", "conllu"]


def write_corpus(corpus: Corpus, to: Output) -> Iterator[str]:
    """With its gold tags, which CoNLL-U gets as UPOS."""
    text, gold = corpus.text, corpus.gold
    if gold is None:
        return _write(text, text.tokens * 0, [NO_TAG], to, "{}\t_")
    return _write(text, gold.tags, [*gold.names, NO_TAG], to, "{}\t_")  # UNTAGGED picks the last


def write_tagged(corpus: Corpus, labels: Ints, names: Sequence[str], to: Output) -> Iterator[str]:
    """With induced labels, which CoNLL-U gets as XPOS, since UPOS is a closed set."""
    text, start = corpus.text, 0
    if to == "conllu":
        names = [name.replace(" ", "_") for name in names]
    if to == "tsv" or not any(corpus.originals):
        yield from _write(text, labels, names, to, "_\t{}")
        return
    for source, original in corpus.parts():
        stop = start + source.tokens
        if original is None:
            first, last = np.searchsorted(text.offsets, [start, stop]).tolist()
            part = Text(text.words, text.tokens, text.offsets[first : last + 1])
            yield from _write(part, labels, names, to, "_\t{}", first + 1)
        else:
            own = map(names.__getitem__, labels[start:stop].tolist())
            yield from relabel(InputFile(original, source.encoding), own)
        start = stop


def _write(
    text: Text, tags: Ints, names: Sequence[str], to: Output, place: str, first: int = 1
) -> Iterator[str]:
    cells = names if to == "tsv" else [place.format(name) for name in names]
    for number, (start, stop) in enumerate(text.spans(), first):
        words = text.spell(start, stop)
        tokens = zip(words, (cells[tag] for tag in tags[start:stop].tolist()), strict=True)
        if to == "tsv":
            yield "".join(f"{word}\t{tag}\n" for word, tag in tokens) + "\n"
        else:
            rows = (f"{i}\t{w}\t_\t{tag}\t_\t_\t_\t_\t_\n" for i, (w, tag) in enumerate(tokens, 1))
            yield f"# sent_id = {number}\n# text = {' '.join(words)}\n{''.join(rows)}\n"
