"""Tagged text out, a sentence at a time."""

from collections.abc import Iterator, Sequence
from typing import Literal

from posmi_core.corpus.reader import NO_TAG
from posmi_core.corpus.text import Corpus, Ints, Text

Output = Literal["tsv", "conllu"]


def write_corpus(corpus: Corpus, to: Output) -> Iterator[str]:
    """With its gold tags, which CoNLL-U gets as UPOS."""
    text, gold = corpus.text, corpus.gold
    if gold is None:
        return _write(text, text.tokens * 0, [NO_TAG], to, "{}\t_")
    return _write(text, gold.tags, [*gold.names, NO_TAG], to, "{}\t_")  # UNTAGGED picks the last


def write_labels(text: Text, labels: Ints, names: Sequence[str], to: Output) -> Iterator[str]:
    """With induced labels, which CoNLL-U gets as XPOS, since UPOS is a closed set."""
    return _write(text, labels, names, to, "_\t{}")


def _write(text: Text, tags: Ints, names: Sequence[str], to: Output, place: str) -> Iterator[str]:
    cells = names if to == "tsv" else [place.format(name) for name in names]
    for number, (start, stop) in enumerate(text.spans(), 1):
        words = text.spell(start, stop)
        tokens = zip(words, (cells[tag] for tag in tags[start:stop].tolist()), strict=True)
        if to == "tsv":
            yield "".join(f"{word}\t{tag}\n" for word, tag in tokens) + "\n"
        else:
            rows = (f"{i}\t{w}\t_\t{tag}\t_\t_\t_\t_\t_\n" for i, (w, tag) in enumerate(tokens, 1))
            yield f"# sent_id = {number}\n# text = {' '.join(words)}\n{''.join(rows)}\n"
