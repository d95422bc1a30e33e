"""The commands profile, search and inconsistencies, and the functions of those names."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import posmi_core
from posmi_core.corpus.text import Gold
from tests.helpers import QUICK, as_tsv

TOOLBOX = "".join(
    f"\\ref tale.{number}\n\\tx ente pwer\n\\mb {cut} pwer\n\\ge this stay\n\\ft This stays.\n\n"
    for number, cut in enumerate(["en=te", "en=te", "ente", "en=te"], 1)
)


def test_a_profile_counts_a_runs_own_labels(posmi, run):
    labels, text = run.labels(), run.corpus.text
    first, second = np.argsort(-np.bincount(labels))[:2].tolist()
    rows = posmi("profile", run.id, first, "--json")
    assert rows == posmi_core.profile(run, first).to_dict("records")
    row = next(row for row in rows if row["kind"] == "label before")
    follows = np.isin(np.arange(len(text)), text.offsets, invert=True) & (
        np.roll(labels, 1) == int(row["feature"])
    )
    assert row["count"] == np.sum(follows & (labels == first))
    assert row["share"] == pytest.approx(100 * follows[labels == first].mean())
    assert row["other_share"] == pytest.approx(100 * follows[labels != first].mean())
    pair = posmi("profile", run.id, first, second, "--json")
    assert pair[0]["share"] > pair[0]["other_share"] and pair[-1]["share"] < pair[-1]["other_share"]
    assert "same features" in posmi_core.profile(run, first, second).attrs["separation"]


def test_gold_tags_and_a_dictionary_need_no_run(posmi, run, file, corpus):
    by_run = posmi("profile", run.id, "NOUN", "--gold", "--json")
    assert by_run == posmi("profile", file, "noun", "--json")
    assert ("label before", "DET") in {(row["kind"], row["feature"]) for row in by_run}
    listed = pd.DataFrame({"word": ["the", "dog", "a"], "pos": ["art", "n", "art"]})
    table = posmi_core.profile(corpus, "n", dictionary=listed)
    assert table.attrs["typical"] == ["dog"] and "art" in set(table["feature"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["profile", "RUN", "NOUN"], "It is a gold tag"),
        (["profile", "FILE", "NOUN", "NOUN"], "two different labels"),
        (["profile", "absent", "NOUN"], "absent"),
        (["profile", "RUN", "0", "--tier", "tx"], "need a file"),
        (["search", "FILE", "[tag=NOUN]"], "[tag=NOUN]\n     ^"),
        (["inconsistencies"], "Give either"),
        (["inconsistencies", "FILE", "--count", "0"], "at least one"),
        (["inconsistencies", "FILE", "--layer", "gloss"], "has no glosses to check"),
        (["inconsistencies", "FILE", "--tag-column", "none"], "has no tags, morphemes"),
    ],
)
def test_a_mistake_gets_a_message(posmi, run, file, arguments, message):
    given = [{"RUN": run.id, "FILE": file}.get(one, one) for one in arguments]
    assert message in posmi(*given, fails=True)


def test_a_search_lists_every_match_and_writes_them(posmi, file, corpus, tmp_path):
    expected = [
        [number, at + 1, f"{words[at]} {words[at + 1]}"]
        for number, (words, tags) in enumerate(corpus.sentences(), 1)
        for at in range(len(words) - 1)
        if tags[at : at + 2] == ["DET", "ADJ"]
    ]
    rows = posmi("search", file, '[tag="DET"] [tag="ADJ"]', "--json")
    assert expected and [[row["sentence"], row["token"], row["match"]] for row in rows] == expected
    posmi("search", file, '[tag="DET"] [tag="ADJ"]', "--sort=right", "--output", tmp_path / "a.csv")
    following = pd.read_csv(tmp_path / "a.csv")["right"].str.split().str[0].str.casefold()
    assert len(following) == len(expected) and following.is_monotonic_increasing


@pytest.mark.slow
def test_a_slip_is_named_by_sentence_and_token(posmi, corpus, tmp_path):
    gold, text = corpus.gold, corpus.text
    position = int(np.flatnonzero(text.tokens == text.index["the"])[9])
    tags = np.where(np.arange(len(text)) == position, gold.names.index("PRON"), gold.tags)
    (file := tmp_path / "slip.tsv").write_text(as_tsv(replace(corpus, gold=Gold(gold.names, tags))))
    (row,) = posmi("inconsistencies", file, "--count", 1, "--json")
    assert text.offsets[row["sentence"] - 1] + row["token"] - 1 == position
    assert [row[key] for key in ("word", "layer", "found", "suggested")] == [
        *("the", "tag", "PRON", "DET")
    ]


def test_a_toolbox_file_is_checked_by_its_own_references(posmi, tmp_path):
    (file := tmp_path / "texts.sfm").write_text(TOOLBOX)
    assert posmi("inconsistencies", file).splitlines()[1].split()[:8] == [
        *("tale.3", "1", "ente", "morphemes", "ente", "1", "en=te", "3")
    ]


@pytest.mark.slow
def test_an_answer_that_disagrees_with_the_others_is_listed(corpus):
    model = posmi_core.fit(corpus, **QUICK)
    tokens = posmi_core.tokens(model).sample(80, random_state=0)
    answers = tokens[["sentence", "token", "word"]].assign(tag=tokens["gold"])
    wrong = answers.index[answers["word"] == "the"][0]
    answers.loc[wrong, "tag"] = "VERB"
    posmi_core.answer(model, answers)
    first = posmi_core.inconsistencies(model, layer="answer").iloc[0]
    assert (
        first[["sentence", "token"]].tolist() == answers.loc[wrong, ["sentence", "token"]].tolist()
    )
    assert (first["found"], first["suggested"]) == ("VERB", "DET")
