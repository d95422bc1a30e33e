"""Seconds to read a million tokens in each format, and to refuse input past a limit."""

import argparse
import gzip
import json
import os
import resource
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from xml.sax.saxutils import escape

import pandas as pd
import xlsxwriter

import posmi_core as posmi
from posmi_core.corpus.formats.writers import write_corpus

Pairs = list[tuple[str, str]]
CAP = 2**30  # bytes of address space, for the refusals


def _each(token: str, between: str, sentence: str = "{}\n") -> Callable[[Pairs], str]:
    return lambda pairs: sentence.format(between.join(token.format(*pair) for pair in pairs))


def _tree(pairs: Pairs) -> str:
    plain = str.maketrans("() ", "[]_")
    leaves = (f"({tag.translate(plain)} {word.translate(plain)})" for word, tag in pairs)
    return f"(S (NP {' '.join(leaves)}))\n"


def _flex(sentences: list[Pairs]) -> str:
    word = '<word><item type="txt" lang="x">{}</item><item type="pos" lang="en">{}</item></word>'
    phrase = _each(word, "\n", "<phrase><words>{}</words></phrase>\n")
    phrases = "".join(phrase([(escape(w), escape(t)) for w, t in pairs]) for pairs in sentences)
    return f"<document><interlinear-text><phrases>{phrases}</phrases></interlinear-text></document>"


def _elan(sentences: list[Pairs]) -> str:
    annotations = "".join(
        f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{number}"><ANNOTATION_VALUE>'
        f"{escape(' '.join(word for word, _ in pairs))}"
        "</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>\n"
        for number, pairs in enumerate(sentences)
    )
    return f'<ANNOTATION_DOCUMENT><TIER TIER_ID="tx">{annotations}</TIER></ANNOTATION_DOCUMENT>'


SHAPES: dict[str, Callable[[Pairs], str]] = {
    "a.tsv": _each("{}\t{}", "\n", "{}\n\n"),
    "a.csv": _each('"{}","{}"', "\n", "{}\n\n"),
    "a.vrt": _each("{}\t{}", "\n", "<s>\n{}\n</s>\n"),
    "slashes.txt": _each("{}/{}", " "),
    "a.pos": _each("{}/{}", " ", "======\n[ {} ]\n"),
    "a.mrg": _tree,
    "a.jsonl": lambda pairs: json.dumps([{"form": w, "pos": t} for w, t in pairs]) + "\n",
    "a.words": _each("{}", " "),
    "a.tags": _each("{1}", " "),
    "a.sfm": lambda pairs: "\\ref 1\n\\tx {}\n\\ps {}\n".format(
        *map(" ".join, zip(*pairs, strict=True))
    ),
    "a.usfm": _each("{}", " ", "\\v 1 {}\n"),
    "raw.txt": lambda pairs: " ".join(w for w, _ in pairs).replace(" ,", ",")[:-2] + ".\n",
}


def write_formats(corpus: posmi.Corpus, folder: Path) -> pd.DataFrame:
    """Write the corpus in every format, and return it as a DataFrame of tokens."""
    sentences = [list(zip(*sentence, strict=True)) for sentence in corpus.sentences()]
    for name, shape in SHAPES.items():
        (folder / name).write_text("".join(map(shape, sentences)))
    lines = (folder / "raw.txt").read_text().splitlines()
    paragraphs = (" ".join(lines[at : at + 6]) for at in range(0, len(lines), 6))
    (folder / "wrapped.txt").write_text("\n\n".join(map(textwrap.fill, paragraphs)))
    (folder / "a.flextext").write_text(_flex(sentences))
    (folder / "a.eaf").write_text(_elan(sentences))
    (folder / "a.conllu").write_text("".join(write_corpus(corpus, "conllu")))
    (folder / "a.tsv.gz").write_bytes(gzip.compress((folder / "a.tsv").read_bytes(), 1))
    with xlsxwriter.Workbook(folder / "a.xlsx", {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        rows = (row for pairs in sentences[:10_000] for row in [*pairs, ()])
        for number, row in enumerate([("word", "tag"), *rows]):
            sheet.write_row(number, 0, row)
    tokens = ((number, *pair) for number, pairs in enumerate(sentences, 1) for pair in pairs)
    frame = pd.DataFrame(tokens, columns=["sentence", "word", "tag"])
    frame.to_csv(folder / "ids.csv", index=False)
    return frame


def time_reading(title: str, read: Callable[[], posmi.Corpus]) -> None:
    started, corpus = time.perf_counter(), read()
    pace = (time.perf_counter() - started) * 1e6 / len(corpus.text)
    format = corpus.sources[0].format if corpus.sources else ""
    print(f"{title:12} {format:10} {pace:5.2f} s per million tokens")


def time_refusals(folder: Path) -> None:
    inputs: dict[str, Iterable[bytes]] = {
        "2 GB after unpacking": [b"a b c d\n" * 2**20] * 256,
        "60M tokens in lines": [b"a b c d e f g h i j\n" * 10**5] * 60,
        "60M tokens in rows": [b"a\tDT\nb\tNN\n\n" * 10**5] * 300,
        "400M tokens on one line": [b"a b " * 10**6] * 200,
        "3M word types": [b"".join(b"w%d a\n" % n + b"b c d\n" for n in range(3 * 10**6))],
    }
    for title, blocks in inputs.items():
        with gzip.open(path := folder / "input.gz", "wb", compresslevel=1) as file:
            file.writelines(blocks)
        started = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", "posmi_core", "inspect", path],
            capture_output=True,
            text=True,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            preexec_fn=partial(resource.setrlimit, resource.RLIMIT_AS, (CAP, CAP)),
        )
        print(f"{title:24} {time.perf_counter() - started:4.1f} s  {done.stderr.strip()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="a tagged corpus with no space or double quote in a word")
    corpus = posmi.read_corpus(parser.parse_args().file)
    with tempfile.TemporaryDirectory() as folder:
        frame = write_formats(corpus, Path(folder))
        time_reading("DataFrame", partial(posmi.corpus_from_sentences, frame))
        for path in sorted(path for path in Path(folder).iterdir() if path.suffix != ".tags"):
            time_reading(path.name, partial(posmi.read_corpus, path))
        time_refusals(Path(folder))


if __name__ == "__main__":
    main()
