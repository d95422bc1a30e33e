"""Corpora as field workers have them: short, and often without capitals or punctuation."""

import json
import unicodedata
from pathlib import Path
from tempfile import TemporaryDirectory

import posmi_core as posmi


def reduced(corpus: posmi.Corpus, tokens: int | None, bare: bool) -> posmi.Corpus:
    """The sentences that begin within so many tokens. bare: in lower case, without punctuation."""
    if corpus.gold is None:
        raise posmi.PosmiError(f"{corpus.name} has no gold tags to score by.")
    if tokens is None and not bare:
        return corpus
    lines, count, names = [], 0, (*corpus.gold.names, None)
    for start, stop in corpus.text.spans():
        if tokens is not None and count >= tokens:
            break
        pairs = [
            (word.lower() if bare else word, names[tag])
            for word, tag in zip(
                corpus.text.spell(start, stop), corpus.gold.tags[start:stop], strict=True
            )
            if not (bare and all(unicodedata.category(c).startswith("P") for c in word))
        ]
        if pairs:
            words, tags = zip(*pairs, strict=True)
            lines.append(json.dumps({"tokens": words, "tags": tags}) + "\n")
            count += len(pairs)
    with TemporaryDirectory() as folder:
        (path := Path(folder, f"{corpus.name}.jsonl")).write_text("".join(lines))
        return posmi.read_corpus(path)
