"""Questions and answers as tables: a sheet to fill in, and the list of all that was said."""

import io
from collections.abc import Sequence

import numpy as np
import pandas as pd

from posmi_core.analysis.tables import to_csv
from posmi_core.corpus.metadata import REFERENCE, TRANSLATION
from posmi_core.corpus.text import Corpus, Ints, Text
from posmi_core.teaching.batches import SKIPPED
from posmi_core.teaching.session import Session

HERE, ALWAYS, CHECK, LISTED, ELSEWHERE = "here", "always", "check", "dictionary", "other text"
"""The values of the column `scope`."""

SPOT_CHECK = "spot check"
"""Under `purpose`, it makes checks of all a sheet's rows, whatever their scope."""

WIDTH = 30  # words of context on each side
INNER_SPACE = "\N{NO-BREAK SPACE}"
WIDTHS = {"word": 18, "context": 80, "suggestions": 24, TRANSLATION: 50}


def marked(words: Sequence[str], place: int) -> str:
    shown = [word.replace(" ", INNER_SPACE) for word in words]
    shown[place] = f"[{shown[place]}]"
    return " ".join(shown)


def contexts(text: Text, positions: Ints) -> list[str]:
    sentences = text.sentence_of(positions)
    ends = text.offsets[sentences].tolist(), text.offsets[sentences + 1].tolist()
    lines = []
    for at, start, stop in zip(positions.tolist(), *ends, strict=True):
        first, last = max(start, at - WIDTH), min(stop, at + WIDTH + 1)
        line = marked(text.spell(first, last), at - first)
        lines.append("… " * (first > start) + line + " …" * (last < stop))
    return lines


def token_rows(corpus: Corpus, positions: Ints) -> pd.DataFrame:
    """sentence and token (from 1), word, context, and any reference and translation."""
    text, sentences = corpus.text, corpus.text.sentence_of(positions)
    columns = {
        "sentence": sentences + 1,
        "token": positions - text.offsets[sentences] + 1,
        "word": pd.array([text.words[at] for at in text.tokens[positions].tolist()], dtype="str"),
        "context": pd.array(contexts(text, positions), dtype="str"),
    }
    if REFERENCE in corpus.metadata:
        columns[REFERENCE] = [corpus.metadata[REFERENCE][at] for at in sentences.tolist()]
    if corpus.layers.translations:
        columns[TRANSLATION] = [corpus.layers.translation_of(at) for at in sentences.tolist()]
    return pd.DataFrame(columns)


def word_to_tag(session: Session, text: Text, position: int) -> str:
    """Return a token's word as it is tagged “always”: without a capital that only opens it."""
    word: str = text.words[text.tokens[position]]
    lower, vocabulary = word.lower(), session.baseline.vocabulary
    if word == lower or word in session.corrections.moves or lower not in vocabulary.text.index:
        return word
    start = int(text.offsets[text.sentence_of(np.array(position))])
    opens = not any(map(str.isalnum, "".join(text.spell(start, position))))
    return lower if opens and word not in vocabulary.proper else word


def answer_rows(session: Session) -> pd.DataFrame:
    """List every answer and check, with its sentence, token, word, tag, scope and context."""
    corpus, corrections = session.corpus, session.corrections
    names, shown = corrections.names, set[str]()
    moves = corrections.tagged_words()
    tokens: list[tuple[int, str, str]] = []  # position, tag and scope
    for position, cluster in corrections.answers.items():
        word = word_to_tag(session, corpus.text, position) if moves else ""
        if is_always := moves.get(word) == cluster:
            shown.add(word)
        tokens.append((position, names[cluster], ALWAYS if is_always else HERE))
    for position, choice in corrections.either.items():
        tokens.append((position, "/".join(names[cluster] for cluster in choice), HERE))
    tokens += [(at, corrections.name_of(tag), CHECK) for at, tag in corrections.checks.items()]
    tokens += [(at, SKIPPED, CHECK) for at in sorted(corrections.skipped_checks)]
    table = token_rows(corpus, np.array([position for position, _, _ in tokens], np.int64))
    table.insert(3, "tag", pd.Series([tag for _, tag, _ in tokens], dtype="str"))
    table.insert(4, "scope", [scope for _, _, scope in tokens])
    rows: list[tuple[int | None, str, str, str, str]] = [
        (at + 1, words[at], names[cluster], ELSEWHERE, marked(words, at))
        for words, answers in corrections.elsewhere.items()
        for at, cluster in answers.items()
    ]
    rows += [(None, word, names[c], ALWAYS, "") for word, c in moves.items() if word not in shown]
    rows += [(None, w, names[c], LISTED, "") for w, cs in corrections.listed.items() for c in cs]
    if rows:
        others = pd.DataFrame(rows, columns=["token", "word", "tag", "scope", "context"])
        table = pd.concat([table, others], ignore_index=True)
    return table.astype({"sentence": "Int64", "token": "Int64"})


def write_sheet(questions: pd.DataFrame, tags: Sequence[str], check: bool, xlsx: bool) -> bytes:
    """With empty columns for the tag and its scope. tags: to choose from."""
    table = questions.assign(suggestions=questions["suggestions"].map(", ".join))
    table.insert(3, "tag", "")
    table.insert(4, "scope", CHECK * check)
    if check:
        table = table.drop(columns="suggestions").assign(purpose=SPOT_CHECK)
    return _workbook(table, tags, check) if xlsx else to_csv(table)


def _workbook(table: pd.DataFrame, tags: Sequence[str], check: bool) -> bytes:
    from xlsxwriter import Workbook

    options = {"strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(data := io.BytesIO(), options) as book:
        sheet, choices = book.add_worksheet("Questions"), book.add_worksheet("Tags")
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        blank = book.add_format(
            {"num_format": "@", "bg_color": "#FFF8DC", "valign": "top", "border": 4}
        )
        sheet.write_row(0, 0, list(table), book.add_format({"bold": True}))
        for column, name in enumerate(table):
            sheet.set_column(column, column, WIDTHS.get(str(name), 11))
            write = sheet.write_number if name in ("sentence", "token") else sheet.write_string
            for row, cell in enumerate(table[name].tolist(), 1):
                write(row, column, cell, blank if name == "tag" else wrapped)
        for row, tag in enumerate(tags):
            choices.write_string(row, 0, tag)
        lists = {"tag": f"=Tags!$A$1:$A${len(tags)}", "scope": [CHECK] if check else [HERE, ALWAYS]}
        for name, source in lists.items():
            column, rule = list(table).index(name), {"validate": "list", "source": source}
            sheet.data_validation(
                1, column, len(table), column, rule | {"show_error": name != "tag"}
            )
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
    return data.getvalue()
