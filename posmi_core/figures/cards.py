"""A cluster's card, and tagged sentences, as HTML."""

import html
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from posmi_core.analysis.lexicon import ClusterCard
from posmi_core.analysis.profiles.corpus_profiles import Profiles
from posmi_core.figures.markup import isolated, text_direction
from posmi_core.figures.profile_cards import card_rows
from posmi_core.figures.style import colour_of, translucent
from posmi_core.support.errors import counted

STYLE = Path(__file__).with_name("cards.css").read_text(encoding="utf-8")


def card_heading(card: ClusterCard) -> str:
    size = f"{counted(card.tokens, 'token')} ({card.share:.1%}) · {counted(card.types, 'word')}"
    return f'<span class="posmi-quiet">{size}</span>'


def card_body(
    card: ClusterCard, profiles: Profiles, link: Callable[[str], str] | None = None
) -> str:
    """profiles: of the same run's labels. link: gives the address of a word's page."""

    def listed(words: Sequence[str], linked: bool = True) -> str:
        shown = (
            f'<a href="{html.escape(link(word))}">{isolated(word, 24)}</a>'
            if link and linked
            else isolated(word, 24)
            for word in words
        )
        return " ".join(f'<span class="posmi-word">{word}</span>' for word in shown)

    examples = "".join(
        f'<div dir="{text_direction("".join(line))}">{isolated(line[0], 90)} '
        f"<b>{isolated(line[1], 24)}</b> {isolated(line[2], 90)} "
        f'<span class="posmi-quiet">({isolated(reference, 40)})</span></div>'
        for line, reference in zip(card.examples, card.references, strict=True)
    )
    rows = {
        "Commonest": listed(card.commonest),
        "Typical": listed(card.typical),
        "Endings": listed(card.suffixes, linked=False),
        "Beginnings": listed(card.prefixes, linked=False),
        "Comes after": listed(card.before),
        "Comes before": listed(card.after),
        **card_rows(profiles, card.positions),
        "Examples": examples,
    }
    cells = "".join(f"<tr><th>{name}</th><td>{row or '–'}</td></tr>" for name, row in rows.items())
    return f'<table class="posmi-card">{cells}</table>'


def tagged_sentence(tokens: pd.DataFrame) -> str:
    """From the columns word, cluster, label, probability and unseen, indexed by position."""
    spans, columns = [], tokens[["word", "cluster", "label", "probability", "unseen"]]
    for position, word, cluster, label, confidence, unseen in columns.itertuples():
        colour, kind = colour_of(cluster, label), "posmi-tagged" + " posmi-unseen" * unseen
        style = f"background:{translucent(colour, 0.08 + 0.2 * confidence)};border-color:{colour}"
        below = f'<small dir="ltr">{isolated(label, 16)} <i>{confidence:.0%}</i></small>'
        about = (
            f'class="{kind}" style="{style}" data-token="{position}" title="{html.escape(label)}"'
        )
        spans.append(f"<span {about}>{isolated(word, 40)}{below}</span>")
    direction = text_direction("".join(tokens["word"]))
    return f'<div class="posmi-line" dir="{direction}">{"".join(spans)}</div>'
