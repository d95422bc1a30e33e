"""Tagged text out, a sentence at a time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Literal

import numpy as np

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats import conll, conll_output
from posmi_core.corpus.formats.conll_output import FORM, UPOS, XPOS, Row
from posmi_core.corpus.formats.reader import NO_TAG
from posmi_core.corpus.invisible import clean_word
from posmi_core.corpus.text import Corpus, Ints, Source, Text
from posmi_core.corpus.upos import universal_tag
from posmi_core.support.errors import PosmiError, quote

Output = Literal["tsv", "conllu"]

Place = Callable[[Row, str, Source | None], None]
"""Puts a tag into a row of CoNLL-U, which may be from a source that was in CoNLL."""


def write_corpus(corpus: Corpus, to: Output) -> Iterator[str]:
    """Each sentence as text, with its gold tags. CoNLL-U gets them as UPOS."""
    text, gold = corpus.text, corpus.gold
    tags = gold.tags if gold else text.tokens * 0
    names = [*(gold.names if gold else ()), NO_TAG]  # UNTAGGED picks the last
    if to == "tsv":
        return _write_tsv(text, tags, names)
    return _write_conllu(corpus, tags, names, _as_gold, describe=True)


def write_tagged(
    corpus: Corpus, labels: Ints, names: Sequence[str], to: Output, upos: bool = False
) -> Iterator[str]:
    """Each sentence as text, with a model's labels. CoNLL-U gets them as XPOS, unless `upos`."""
    if to == "tsv":
        return _write_tsv(corpus.text, labels, names)
    return _write_conllu(corpus, labels, names, _as_upos if upos else _as_xpos)


def check_upos(to: str, asked: bool | None) -> None:
    if asked and to != "conllu":
        raise PosmiError("UPOS is a column of CoNLL-U. Ask for that format too (--to conllu).")


def fills_upos(labels: Ints, names: Sequence[str], by_default: bool, asked: bool | None) -> bool:
    """Whether labels are written as UPOS: if asked, or by default if most are universal tags.

    `by_default` says whether the method gives universal tags. A user may since have replaced them.
    """
    counts = np.bincount(labels, minlength=len(names)).tolist()
    others = {
        name: n for name, n in zip(names, counts, strict=True) if n and not universal_tag(name)
    }
    if asked and others:
        listed = ", ".join(map(quote, list(others)[:20]))
        raise PosmiError(
            f"UPOS takes universal tags only, and these clusters have other names: {listed}. "
            "Name them first (`posmi edit RUN --name`), or take the suggested tags "
            "(`posmi suggest RUN --apply`)."
        )
    return by_default and 2 * sum(others.values()) < len(labels) if asked is None else asked


def _as_gold(row: Row, tag: str, source: Source | None) -> None:
    if source and source.tag_column is None:  # the tags were to be dropped
        row[XPOS] = NO_TAG
    if not (source and source.tag_column == "XPOS" and row[UPOS : XPOS + 1] == [NO_TAG, tag]):
        row[UPOS] = tag


def _as_xpos(row: Row, tag: str, source: Source | None) -> None:
    row[XPOS] = tag


def _as_upos(row: Row, tag: str, source: Source | None) -> None:
    row[UPOS] = universal_tag(tag) or "X"
    if not universal_tag(tag):
        row[XPOS] = tag


def _write_tsv(text: Text, tags: Ints, names: Sequence[str]) -> Iterator[str]:
    for start, stop in text.spans():
        tokens = zip(text.spell(start, stop), tags[start:stop].tolist(), strict=True)
        yield "".join(f"{word}\t{names[tag]}\n" for word, tag in tokens) + "\n"


def _new_cells(name: str, place: Place) -> str:
    place(row := [NO_TAG] * len(conll.STANDARD), name, None)
    return f"{row[UPOS]}\t{row[XPOS]}"


def _write_conllu(
    corpus: Corpus, tags: Ints, names: Sequence[str], place: Place, describe: bool = False
) -> Iterator[str]:
    """Each sentence as CoNLL-U. With `describe`, those from CoNLL-X gain an id and their text."""
    text, names = corpus.text, ["_".join(name.split()) for name in names]
    parts = [(s, InputFile(file, s.encoding) if file else None) for s, file in corpus.parts()]
    files = [file for _, file in parts if file]
    columns = conll_output.output_columns(files)
    kept_ids = all(source.format == "conllu" and file for source, file in parts)
    taken = set() if kept_ids else {id for f in files for id in conll_output.sentence_ids(f)}
    cells, more = [_new_cells(name, place) for name in names], len(columns) - len(conll.STANDARD)

    comment_names = conll_output.translation_comments(corpus.layers)

    def id_of(sentence: int) -> str:
        ids = (f"{sentence + 1}{f'-{n}' * (n > 1)}" for n in count(1))
        return next(id for id in ids if id not in taken)

    def new(start: int, stop: int) -> Iterator[str]:
        numbers = range(*np.searchsorted(text.offsets, [start, stop]).tolist())
        for number, sentence in zip(numbers, corpus.annotated(numbers), strict=True):
            a, b = text.offsets[number : number + 2].tolist()
            tag_cells = [cells[tag] for tag in tags[a:b].tolist()]
            yield conll_output.new_sentence(id_of(number), sentence, tag_cells, comment_names, more)

    def kept(source: Source, file: InputFile, start: int, stop: int) -> Iterator[str]:
        changed = file.error(None, "it has changed since it was read. Read it again.")
        for block in conll_output.blocks(file, columns):
            rows = [row for row in conll_output.word_rows(block) if _was_read(row[FORM], text)]
            if start + len(rows) > stop:
                raise changed
            for row, tag in zip(rows, tags[start : start + len(rows)].tolist(), strict=True):
                place(row, names[tag], source)
            if describe and source.format == "conllx":
                id = id_of(int(text.sentence_of(np.array(start))))
                words = " ".join(row[FORM] for row in conll_output.word_rows(block))
                block[:0] = [f"# sent_id = {id}", f"# text = {words}"]
            start += len(rows)
            yield conll_output.spelled(block)
        if start != stop:
            raise changed

    if not files:
        yield from new(0, len(text))
        return
    start = 0
    yield from filter(None, [conll_output.declaration(columns)])
    for source, file in parts:
        stop = start + source.tokens
        yield from kept(source, file, start, stop) if file else new(start, stop)
        start = stop


def _was_read(form: str, text: Text) -> bool:
    """Whether a row's word became a token. Only the first rules kept words that are invisible."""
    return form in text.index or bool(clean_word(form))
