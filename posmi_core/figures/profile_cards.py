"""Profiles as HTML: a few rows for a cluster's card, and whole ones for the report."""

from typing import Any

import pandas as pd

from posmi_core.analysis.concordance import spread
from posmi_core.analysis.profiles.corpus_profiles import Profiles
from posmi_core.analysis.profiles.features import Feature
from posmi_core.corpus.text import Ints
from posmi_core.figures.interlinear import interlinear_sentence
from posmi_core.figures.markup import isolated

CARD_ROWS = {"label before": "Label before", "label after": "Label after", "frame": "Frames"}
ON_CARD = 3  # features in each of those rows
MOST_LABELS, EACH_KIND, MOST_ROWS, EXAMPLES = 60, 2, 12, 2  # in a report
HEADINGS = ("Feature", "Tokens", "Here", "Elsewhere", "Words")


def card_rows(profiles: Profiles, positions: Ints) -> dict[str, str]:
    """The labels and frames around some tokens, with their shares, as HTML by its heading."""
    features = profiles.features
    groups = [*features.neighbouring_labels, features.frames]
    rows = profiles.keyness.of_tokens(positions, groups, ON_CARD).to_dict("records")
    return {
        heading: " ".join(_with_share(row) for row in rows if row["kind"] == kind)
        for kind, heading in CARD_ROWS.items()
    }


def _with_share(row: dict[Any, Any]) -> str:
    counts = f"Tokens: {row['count']:,}. Words: {row['words']:,}."
    return (
        f'<span class="posmi-word" title="{counts} Elsewhere: {row["other_share"]:.0f}%.">'
        f"{isolated(row['feature'], 40)} "
        f'<span class="posmi-quiet">{row["share"]:.0f}%</span></span>'
    )


def profile_sections(profiles: Profiles) -> str:
    """A section for each of the commonest labels, whose features open to show their sentences."""
    labels = profiles.labelled.in_use
    left_out = f"<p>These are the {MOST_LABELS} commonest of {len(labels):,} labels.</p>"
    sections = "".join(_section(profiles, label) for label in labels[:MOST_LABELS])
    hint = '<p class="posmi-quiet">Click a feature to see it in its sentences.</p>'
    return f"{hint}{left_out * (len(labels) > MOST_LABELS)}<main>{sections}</main>"


def _section(profiles: Profiles, label: int) -> str:
    def row_html(row: dict[Any, Any]) -> str:
        positions = profiles.features.positions(label, Feature(row["kind"], row["feature"]))
        examples = (
            interlinear_sentence(profiles.labelled.corpus, position)
            for position in spread(positions, EXAMPLES).tolist()
        )
        return (
            f"<details><summary><span>{row['kind']}: <b>{isolated(row['feature'])}</b></span>"
            f"<span>{row['count']:,}</span><span>{row['share']:.0f}%</span>"
            f"<span>{row['other_share']:.0f}%</span><span>{row['words']:,}</span></summary>"
            f"{''.join(examples)}</details>"
        )

    def members(heading: str, table: pd.DataFrame) -> str:
        words = " · ".join(map(isolated, table["word"]))
        return f'<div><span class="posmi-quiet">{heading}</span> {words}</div>' * bool(words)

    rows = profiles.keyness.distinctive(label, EACH_KIND).head(MOST_ROWS).to_dict("records")
    typical, marginal = profiles.typical_and_marginal(label)
    return (
        f'<section class="posmi-profile"><b>{isolated(profiles.labelled.names[label])}</b> '
        f'<span class="posmi-quiet">{profiles.size(label)}</span><header class="posmi-quiet">'
        f"{''.join(f'<span>{heading}</span>' for heading in HEADINGS)}</header>"
        f"{''.join(map(row_html, rows))}"
        f"{members('Typical', typical)}{members('Marginal', marginal)}</section>"
    )
