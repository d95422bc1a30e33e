"""A run as one page of HTML, which needs no script and no other file."""

import math
from collections.abc import Iterable

from posmi_core import __version__
from posmi_core.figures import interlinear
from posmi_core.figures.cards import STYLE, card_body, card_heading
from posmi_core.figures.curves import CURVES
from posmi_core.figures.markup import cluster_chip, isolated
from posmi_core.figures.profile_cards import profile_sections
from posmi_core.model.corrections import Corrections
from posmi_core.model.marks import as_mark
from posmi_core.model.model import Model
from posmi_core.store.run import Run, session_of
from posmi_core.teaching.label_profiles import profiles_of
from posmi_core.teaching.session import Session
from posmi_core.teaching.tables import Scored

MOST_WORDS = 200
PAGE_STYLE = """
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 1100px; margin: 2rem auto; padding: 0 1rem; }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(420px, 1fr)); gap: 1rem; }
section { border: 1px solid #8884; border-radius: 8px; padding: 0.8rem 1rem; break-inside: avoid; }
summary { cursor: pointer; opacity: 0.7; }
"""


def _rows(pairs: Iterable[tuple[str, str]]) -> str:
    rows = "".join(f"<tr><th>{heading}</th><td>{cell}</td></tr>" for heading, cell in pairs)
    return f'<table class="posmi-card">{rows}</table>'


def _placed_words(corrections: Corrections) -> str:
    """Every word that is pinned or moved, also in the run that this one is a refit of."""
    groups: dict[tuple[bool, int], list[str]] = {}
    for word, cluster in corrections.moves.items():
        groups.setdefault((word not in corrections.pins, cluster), []).append(isolated(word, 200))
    rows = _rows(
        (
            f"{'Moved' if moved else 'Pinned'} to {cluster_chip(cluster, corrections.names)}",
            " · ".join(words),
        )
        for (moved, cluster), words in sorted(groups.items())
    )
    return f"<h2>Pinned and moved words</h2>{rows}" * bool(groups)


def _scores_by_tag(session: Session) -> str:
    if "many_to_one" not in session.scores:
        return ""
    rows = [
        (
            isolated(tag, 200),
            f"{tokens:,} tokens</td><td>precision {_percent(precision)}</td>"
            f"<td>recall {_percent(recall)}",
        )
        for tag, tokens, precision, recall, _ in Scored(session, None).by_tag().to_numpy().tolist()
    ]
    mapped = "<p>Each cluster counts as its commonest gold tag.</p>"
    return f"<h2>Scores by tag</h2>{mapped * ('accuracy' not in session.scores)}{_rows(rows)}"


def _percent(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:.1f}%"


def report(source: Run | Model) -> str:
    session = session_of(source)
    lexicon, corpus, text = session.lexicon, session.corpus, session.text
    settings = ", ".join(
        f"{k}={v}" for k, v in source.settings.model_dump().items() if v is not None
    )
    method = source.method.name + as_mark(source.marks)
    sizes = f"{len(text):,} tokens, {len(text.words):,} word types"
    facts = [("Corpus", f"{isolated(corpus.name)}: {sizes}")]
    if isinstance(source, Run):
        record = source.record
        method = f"{'a refit by ' * bool(record.parent)}{method}, {source.state}"
        facts.append(("Trained", f"{record.created:%Y-%m-%d}, in {record.seconds:,.0f} s"))
    facts += [("Method", method), ("Settings", isolated(settings, 1_000))]
    if answers := session.corrections.answer_count:
        facts.append(("Answers", f"{answers:,}"))
    if session.estimate:
        facts.append(("Spot check", str(session.estimate)))
    for name, value in session.scores.items():
        if curve := CURVES.get(name):
            facts.append(
                (curve.title, f"{value:.1f}%" if curve.unit == "%" else f"{value:.2f} bits")
            )
    if answered := session.scores.get("answered"):
        facts.append(("Left out of the scores", f"{answered:,.0f} answered tokens"))
    profiles, cards = profiles_of(session), []
    for cluster in session.clusters_in_use:
        card, words = lexicon.card(cluster), lexicon.table["word"][lexicon.clusters == cluster]
        cards.append(
            f"<section>{cluster_chip(cluster, lexicon.names)} {card_heading(card)}"
            f"{card_body(card, profiles)}"
            f"<details><summary>Its {min(len(words), MOST_WORDS)} commonest words</summary>"
            f"{' · '.join(map(isolated, words[:MOST_WORDS]))}</details></section>"
        )
    edits = "".join(f"<li>{isolated(entry.summary, 1_000)}</li>" for entry in session.log.entries)
    parts = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8"><title>posmi report</title>',
        '<meta name="viewport" content="width=device-width">',
        f"<style>{PAGE_STYLE}{STYLE}{interlinear.STYLE}</style></head>",
        f"<body><h1>{isolated(source.title, 200)}</h1>{_rows(facts)}",
        _scores_by_tag(session),
        f"<h2>Clusters</h2><main>{''.join(cards)}</main>",
        f"<h2>What sets each label apart</h2>{profile_sections(profiles)}",
        _placed_words(session.corrections),
        f"<h2>Edits</h2><ol>{edits}</ol>" * bool(edits),
        f'<p class="posmi-quiet">Written by posmi {__version__}.</p></body></html>\n',
    ]
    return "\n".join(parts)
