"""Beside the map: the chosen word in its sentences, or a list of words."""

import html
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from pages.views.map.picks import Picks
from pages.widgets import actions, display
from pages.widgets.markup import plain
from pages.widgets.tag_choices import correctable
from pages.widgets.translations import equivalent_finder
from posmi_core.analysis.concordance import spread
from posmi_core.api.exploring import confidence_title
from posmi_core.figures.interlinear import (
    FindEquivalent,
    interlinear_words,
    marked_translation,
    sentence_direction,
)
from posmi_core.figures.markup import cluster_chip, isolated
from posmi_core.store.run import Run
from posmi_core.support.errors import counted, quote

MOST_ROWS, MOST_SENTENCES = 100, 40
WHOLE = 1_000  # characters, past which even a word that wraps is cut
BACK = -1


def _link(id: int, content: str) -> str:
    """The map listens for a click on it."""
    return f'<button data-map-word="{id}">{content}</button>'


def show_word(run: Run, other: Run | None, words: pd.DataFrame, picks: Picks, size: int) -> None:
    """size: how many words were laid out."""
    (id,) = picks.words
    word, names = words.iloc[id], run.cluster_names
    facts = [cluster_chip(word["cluster"], names), counted(word["count"], "token")]
    if other:
        facts.insert(1, f"other run {cluster_chip(word['other_cluster'], other.cluster_names)}")
    if "confidence" in word:
        facts.append(f"{confidence_title(run).lower()} {word['confidence']:.2f}")
    if word.get("gold_tag"):
        facts.append(f"gold {isolated(word['gold_tag'])}")
    near = (_link(n, isolated(words["word"][n], WHOLE)) for n in picks.neighbours)
    listed = picks.listed
    back = _link(BACK, f"← {counted(len(listed), 'word')}" if len(listed) > 1 else "Close")
    too_rare = "It is too rare to have been laid out, so it lies by its nearest word. " * (
        id >= size
    )
    positions = np.flatnonzero(run.corpus.text.tokens == id)
    shown, find = spread(positions, MOST_SENTENCES).tolist(), equivalent_finder(run.corpus)
    lines = [_sentence(run, position, word["cluster"], find) for position in shown]
    some = "In its sentence" + "s" * (len(lines) > 1)
    if len(lines) < len(positions):
        some = f"{len(lines)} of its {len(positions):,} sentences"
    content = (
        f'<div class="posmi-map-head"><span class="posmi-headword">{isolated(word["word"], 200)}'
        f'</span><span class="posmi-quiet">{back}</span></div>'
        f'<div class="posmi-map-facts">{" ".join(f"<span>{fact}</span>" for fact in facts)}</div>'
        f'<div class="posmi-map-list posmi-map-word" tabindex="0"><div class="posmi-quiet">'
        f'{too_rare}Nearest on the map</div><div class="posmi-map-near">{"".join(near)}</div>'
        f'<div class="posmi-quiet">{some}. Click the word to correct it.</div>'
        f"{''.join(lines)}"
        "</div>"
    )
    correctable(content, "map", run, run.corpus.text)
    open_word = partial(display.open_word, word["word"])
    actions.button(
        "Open it on the Word page",
        "open-word",
        open_word,
        id,
        icon=":material/arrow_forward:",
        type="tertiary",
    )


def _sentence(run: Run, position: int, usual: int, find: FindEquivalent | None) -> str:
    """A token in another cluster than the word's usual one says so."""
    corpus, names, cluster = run.corpus, run.cluster_names, int(run.labels()[position])
    chip = "" if cluster == usual else f" {cluster_chip(cluster, names)}"
    about = f'data-token="{position}" title="{html.escape(names[cluster])}"'
    words = interlinear_words(
        corpus, position, lambda word: f"<mark {about}>{word}{chip}</mark>", 9
    )
    meaning = marked_translation(corpus, position, find)
    below = f'<div class="posmi-free">{meaning}</div>' if meaning else ""
    direction = sentence_direction(corpus, position)
    return f'<div class="posmi-map-line" dir="{direction}">{words}{below}</div>'


def show_list(
    run: Run,
    other: Run | None,
    words: pd.DataFrame,
    drawn: pd.DataFrame,
    picks: Picks,
) -> None:
    """The selected words, or else those found, those in dispute, or all that are drawn."""
    rows = words.iloc[picks.listed]
    if picks.lassoed:
        how, hint = "selected", "Click empty space to let go."
    elif picks.found:
        how, hint = "found", "In the whole vocabulary."
        if (on_map := int(rows.index.isin(drawn.index).sum())) < len(rows):
            hint += f" The commonest {on_map:,} are drawn."
    elif picks.query:
        st.markdown(plain(f"{quote(picks.query)} is not in the corpus."))
        actions.button("Look it up", "look-up", partial(display.open_word, picks.query))
        return
    elif picks.disputed is not None:
        share = rows["count"].sum() / words["count"].sum()
        how, hint = "in dispute", f"They are {share:.1%} of the tokens. The other words are faint."
    else:
        rows, how = words.iloc[drawn.index], "on the map"
        hint = "Scroll to zoom. Click a word or a cluster's name, or drag with Shift to lasso."
    if left_out := len(picks.marked) - len(picks.listed):
        hint += f" The legend hides {left_out:,} more."
    ending = f"These are the commonest {MOST_ROWS}. The file has all." * (len(rows) > MOST_ROWS)
    st.html(
        f'<b>{counted(len(rows), "word")} {how}</b><div class="posmi-quiet">{hint}</div>'
        f'<div class="posmi-map-list {"posmi-map-picked" * bool(picks.words)}">'
        f"{_table(run, other, rows.head(MOST_ROWS))}"
        f'<div class="posmi-quiet">{ending}</div></div>'
    )
    display.download(rows.join(drawn[["x", "y"]]), "map-words")


def _table(run: Run, other: Run | None, rows: pd.DataFrame) -> str:
    def chips(of_run: Run, column: str) -> list[str]:
        names = of_run.cluster_names
        return [cluster_chip(cluster, names) for cluster in rows[column].tolist()]

    spelled = zip(rows.index.tolist(), rows["word"].tolist(), strict=True)
    columns = {
        "Word": [_link(id, isolated(word, WHOLE)) for id, word in spelled],
        "Count": [f"{count:,}" for count in rows["count"].tolist()],
        "Cluster": chips(run, "cluster"),
    }
    if other:
        columns["Other"] = chips(other, "other_cluster")
    if "gold_tag" in rows:
        columns["Gold"] = [isolated(tag, 16) for tag in rows["gold_tag"].tolist()]
    head = "".join(f"<th>{title}</th>" for title in columns)
    cells = zip(*columns.values(), strict=True)
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in cells)
    return f'<table class="posmi-table"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
