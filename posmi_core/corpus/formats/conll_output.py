"""CoNLL-U out: a file that was given, with new tags, or sentences that had no such file."""

import re
from collections.abc import Iterator, Mapping, Sequence

from posmi_core.corpus.builder import normalise
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats import conll
from posmi_core.corpus.formats.reader import NO_TAG
from posmi_core.corpus.invisible import BYTE_ORDER_MARK, clean_line, clean_text
from posmi_core.corpus.languages import known_language
from posmi_core.corpus.layers import Layers
from posmi_core.corpus.metadata import REFERENCE, TEXT, TRANSLATION
from posmi_core.corpus.text import AnnotatedSentence

ID, FORM, UPOS, XPOS = map(conll.STANDARD.index, ("ID", "FORM", "UPOS", "XPOS"))
SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(\S+)")
LONGEST_GAP = 40  # characters that were dropped between two words

Row = list[str]
Block = list[str | Row]
"""A sentence's comments and rows, in their order."""


def output_columns(files: Sequence[InputFile]) -> tuple[str, ...]:
    """The columns to write: CoNLL-U's ten, and any others that these files declare."""
    names = (name for file in files for name in conll.columns_of(file))
    return tuple(dict.fromkeys([*conll.STANDARD, *names]))


def declaration(columns: tuple[str, ...]) -> str:
    return f"# global.columns = {' '.join(columns)}\n" * (columns != conll.STANDARD)


def sentence_ids(file: InputFile) -> Iterator[str]:
    return (found[1] for _, line in file.lines() if (found := SENTENCE_ID.match(line)))


def blocks(file: InputFile, columns: tuple[str, ...]) -> Iterator[Block]:
    """Each sentence of a file just as it is written, with its rows laid out in these columns."""
    present, split = conll.columns_of(file), conll.splitter(file)
    places = [present.index(name) if name in present else -1 for name in columns]
    block, words, gap = Block(), 0, False
    for line in file.verbatim_lines():
        line = line.lstrip(BYTE_ORDER_MARK)
        seen = clean_line(line)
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


def translation_comments(layers: Layers) -> dict[str, str]:
    """The comment for each translation, by its key: `translation`, then such as `text_fr`."""
    names = {}
    for number, key in enumerate(layers.translation_keys, 1):
        others = f"text_{key}" if known_language(key) else f"{TRANSLATION}_{number}"
        names[key] = TRANSLATION if number == 1 else others
    return names


def _misc(gloss: str, morphemes: str, is_joined: bool) -> str:
    if not (gloss or morphemes):
        return "SpaceAfter=No" if is_joined else NO_TAG
    items = {"Gloss": gloss, "MSeg": morphemes, "SpaceAfter": "No" * is_joined}
    written = (f"{name}={'.'.join(value.split())}" for name, value in items.items() if value)
    return "|".join(item.replace("|", "/") for item in written)


def new_sentence(
    id: str,
    sentence: AnnotatedSentence,
    cells: Sequence[str],
    comment_names: Mapping[str, str],
    more: int = 0,
) -> str:
    """A sentence as CoNLL-U, with its translations in comments and its other layers in MISC.

    `cells` has each word's UPOS and XPOS, `comment_names` is from `translation_comments`, and
    `more` is how many columns follow MISC.

    `# text` must be the words and spaces alone. Where marks such as the Ethiopic wordspace stood
    between them, `# text_orig` has it as written.
    """
    words, about = sentence.words, sentence.about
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
    notes = {comment_names[key]: value for key, value in sentence.translations.items()}
    for name, value in ({REFERENCE: about.get(REFERENCE, "")} | notes).items():
        if value := " ".join(value.split()):
            comments[name] = normalise(value)
    nothing = [""] * len(words)
    miscs = map(_misc, sentence.glosses or nothing, sentence.morphemes or nothing, joined)
    lines = [f"# {name} = {value}\n" for name, value in comments.items()]
    end = "\t_" * more + "\n"
    lines += [
        f"{at}\t{word}\t_\t{tags}\t_\t_\t_\t_\t{misc}{end}"
        for at, (word, tags, misc) in enumerate(zip(words, cells, miscs, strict=True), 1)
    ]
    return "".join(lines) + "\n"
