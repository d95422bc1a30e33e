"""CoNLL-U out: a file that was given, with new tags, or sentences that had no such file."""

import re
from collections.abc import Iterator, Mapping, Sequence

from posmi_core.corpus.builder import normalise
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats import conll
from posmi_core.corpus.formats.reader import NO_TAG
from posmi_core.corpus.invisible import BYTE_ORDER_MARK, clean_line, clean_text
from posmi_core.corpus.metadata import REFERENCE, TEXT, TRANSLATION

ID, FORM, UPOS, XPOS = map(conll.STANDARD.index, ("ID", "FORM", "UPOS", "XPOS"))
SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(\S+)")
LONGEST_GAP = 40  # characters that were dropped between two words

Row = list[str]
Block = list[str | Row]
"""A sentence's comments and rows, in their order."""


def output_columns(files: Sequence[InputFile]) -> tuple[str, ...]:
    """The ten of CoNLL-U, and then any that files in CoNLL-U Plus have of their own."""
    names = (name for file in files for name in conll.columns_of(file))
    return tuple(dict.fromkeys([*conll.STANDARD, *names]))


def declaration(columns: tuple[str, ...]) -> str:
    return f"# global.columns = {' '.join(columns)}\n" * (columns != conll.STANDARD)


def sentence_ids(file: InputFile) -> Iterator[str]:
    return (found[1] for _, line in file.lines() if (found := SENTENCE_ID.match(line)))


def blocks(file: InputFile, columns: tuple[str, ...]) -> Iterator[Block]:
    """All that a file has, invisible characters too, with its rows laid out in these columns."""
    present, split = conll.columns_of(file), conll.splitter(file)
    places = [present.index(name) if name in present else -1 for name in columns]
    block, words, gap = Block(), 0, False
    for _, line in file.verbatim_lines():
        line = line.lstrip(BYTE_ORDER_MARK)
        seen = line if line.isascii() else clean_line(line)
        if not seen.strip():
            gap = True
            continue
        row, cells = None, split(seen)
        if not conll.is_comment(seen, present) and len(cells) == len(present):
            written = cells if seen == line or len(split(line)) != len(present) else split(line)
            written.append(NO_TAG)
            row = [written[at] or NO_TAG for at in places]
            row[ID] = cells[places[ID]] if "ID" in present else str(1 if gap else words + 1)
        first = row[ID].partition("-")[0] if row else None
        if words and (first == "1" or (gap and first != str(words + 1))):
            end = len(block)
            while not gap and isinstance(block[end - 1], str):  # they are the next sentence's
                end -= 1
            yield block[:end]
            block, words = block[end:], 0
        if row:
            block.append(row)
            words += row[ID].isdecimal()
        elif not conll.declared_columns(seen) or present == columns == conll.STANDARD:
            block.append(line if line[0] == "#" else seen)
        gap = False
    if words:
        yield block


def word_rows(block: Block) -> list[Row]:
    return [row for row in block if not isinstance(row, str) and row[ID].isdecimal()]


def spelled(block: Block) -> str:
    return (
        "".join([(row if isinstance(row, str) else "\t".join(row)) + "\n" for row in block]) + "\n"
    )


def _joined(words: Sequence[str], written: str) -> list[bool]:
    """Whether each word has the next one, or the next sentence, straight after it."""
    joined, end = [False] * (len(words) + 1), 0
    for at, word in enumerate(words):
        start = written.find(word, end, end + len(word) + LONGEST_GAP)
        joined[at] = start == end
        end = end if start < 0 else start + len(word)
    joined[-1] = end == len(written)
    return joined[1:]


def new_sentence(
    id: str, words: Sequence[str], about: Mapping[str, str], cells: Sequence[str], more: int = 0
) -> str:
    """A sentence as CoNLL-U, given each word's UPOS and XPOS as `cells`.

    `more` is how many columns follow MISC.

    `# text` must be the words and spaces alone. Where marks such as the Ethiopic wordspace stood
    between them, `# text_orig` has it as written.
    """
    comments, joined = {"sent_id": id, "text": " ".join(words)}, [False] * len(words)
    if TEXT in about:
        written = re.sub(r"\s+", " ", normalise(clean_text(about[TEXT]))).lstrip()
        joined = _joined(
            [re.sub(r"\s", " ", w) if not w.isprintable() else w for w in words], written
        )
        spaced = (
            word + " " * (not is_joined) for word, is_joined in zip(words, joined, strict=True)
        )
        comments["text"] = text = "".join(spaced).rstrip(" ")
        if "".join(text.split()) != "".join(written.split()):
            comments["text_orig"] = written.rstrip()
    for name in (REFERENCE, TRANSLATION):
        if value := " ".join(about.get(name, "").split()):
            comments[name] = normalise(value)
    ends = [misc + "\t_" * more for misc in (NO_TAG, "SpaceAfter=No")]
    lines = [f"# {name} = {value}\n" for name, value in comments.items()]
    lines += [
        f"{at}\t{word}\t_\t{tags}\t_\t_\t_\t_\t{ends[is_joined]}\n"
        for at, (word, tags, is_joined) in enumerate(zip(words, cells, joined, strict=True), 1)
    ]
    return "".join(lines) + "\n"
