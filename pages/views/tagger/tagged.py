"""Tagged text, and its downloads."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.widgets import display
from pages.widgets.tag_choices import HINT, correctable
from posmi_core.analysis.tokens import token_table
from posmi_core.corpus.formats.writers import Output, fills_upos, write_tagged
from posmi_core.corpus.text import Corpus
from posmi_core.figures.cards import tagged_sentence
from posmi_core.store.run import Run
from posmi_core.support.errors import counted
from posmi_core.teaching.tables import may_ask_for_upos

MOST_TOKENS = 3_000
Files = dict[str, tuple[Output, bool | None]]  # by title: the format, and whether UPOS is filled
FILES: Files = {"TSV": ("tsv", None), "CoNLL-U": ("conllu", None)}
AS_UPOS: Files = {"CoNLL-U, as UPOS": ("conllu", True)}


@st.cache_resource(max_entries=2, show_spinner=False)
def _tokens(revision: int, digest: str, _run: Run, _corpus: Corpus) -> pd.DataFrame:
    return token_table(_run.session.model, _corpus).drop(columns="gold").round({"probability": 3})


def show_tagged(run: Run, corpus: Corpus) -> None:
    tokens, names = _tokens(hash(run.revision), corpus.digest, run, corpus), run.cluster_names

    def written(to: Output, upos: bool | None) -> str:
        labels = tokens["cluster"].to_numpy()
        upos = fills_upos(labels, names, run.method.universal_tags, upos)
        return "".join(write_tagged(corpus, labels, names, to, upos))

    files = FILES | (AS_UPOS if may_ask_for_upos(run.session, tokens["cluster"].to_numpy()) else {})

    with st.container(horizontal=True, vertical_alignment="center"):
        for title, (to, upos) in files.items():
            display.download_button(title, partial(written, to, upos), f"posmi-tagged.{to}")
        display.download(tokens, "tagged", label="CSV, with probabilities")
        cut = f" The first {MOST_TOKENS:,} are shown." * (len(tokens) > MOST_TOKENS)
        st.caption(
            f"{counted(len(tokens), 'token')}.{cut} {HINT} "
            f"Dashed borders mark unseen words ({tokens['unseen'].mean():.0%} of tokens). "
            "Under each word is the model's own probability, which is no measure of accuracy."
        )
    lines = (tagged_sentence(rows) for _, rows in tokens.head(MOST_TOKENS).groupby("sentence"))
    correctable("".join(lines), "tagged", run, corpus.text, corpus.digest)
