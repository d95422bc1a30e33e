import json

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.corpus.splitting import Splitting
from posmi_core.exports import spacy as folders
from posmi_core.support.errors import PosmiError
from tests.helpers import QUICK, python, read

spacy = pytest.importorskip("spacy")

WITHOUT_POSMI = """
import json, sys
sys.modules["posmi_core"] = sys.modules["torch"] = None
import spacy
doc = spacy.load({folder!r})({text!r})
print(json.dumps([[t.text, t.tag_, t.pos_, t.is_sent_start] for t in doc]))
"""


@pytest.mark.slow
def test_a_pipeline_tags_new_text_as_the_run_does_without_posmi(copy_of, corpus, tmp_path):
    run, folder = copy_of("consensus", **QUICK), tmp_path / "deep" / "pipeline"
    checks = posmi.ask(run, 5, check=True).merge(posmi.tokens(run)[["sentence", "token", "gold"]])
    posmi.answer(run, checks.assign(tag=checks["gold"]), check=True)
    posmi.answer(run, corpus)
    posmi.edit(run, add=["ideophone"], pin={"zoing": "ideophone"})
    posmi.export(run, "spacy", folder)
    new = list(posmi.demo_corpus(sentences=250).sentences())[150:]
    words, gold = ([one for sentence in new for one in sentence[side]] for side in (0, 1))
    assert set(words) - set(corpus.text.words)
    code = WITHOUT_POSMI.format(folder=str(folder), text=" ".join([*words, "zoing"]))
    *tokens, pinned = json.loads(python(code))
    forms, tags, universal, starts = map(list, zip(*tokens, strict=True))
    assert forms == words and tags == universal and sum(starts) == len(new)
    ours = [tag for sentence in posmi.tag(run, [own for own, _ in new]) for _, tag in sentence]
    assert np.mean(np.array(tags) == gold) > np.mean(np.array(ours) == gold) - 0.02 > 0.9
    assert pinned[:3] == ["zoing", "ideophone", ""]
    shipped = json.loads((folder / "meta.json").read_text())["posmi"]["estimate"]
    assert shipped == pytest.approx(posmi.estimate(run).drop(columns="answers").iloc[0].to_dict())
    (folder / "notes.txt").write_text("mine")
    folders.check_folder(folder)


def test_its_tokenizer_splits_as_posmi_does():
    from posmi_core.exports.spacy.tokenizer import tokenizer_like

    text = (
        "Mr. Li's well-known dog (3.5 kg, $1,000) went... to the U.S. and www.a.org/b?c=d, “too”! "
        "Write a.b@c.org: ma' and/or 'pa'—now;yes. हिन्दी में। !Xóõ"
    )
    for extra in ("", "'!"):
        corpus = read(text, format="text", word_characters=extra)
        tokenizer = tokenizer_like(
            spacy.blank("xx"), Splitting(word_characters=extra), read("a").text
        )
        assert [token.text for token in tokenizer(text)] == corpus.text.spell(0, len(corpus.text))


def test_its_tokenizer_finds_the_corpuss_words_in_unspaced_text():
    from posmi_core.exports.spacy.tokenizer import tokenizer_like

    corpus = read("私は学生です。彼はコンピューターを使います。")
    tokenizer = tokenizer_like(spacy.blank("xx"), corpus.splitting, corpus.text)
    found = [token.text for token in tokenizer("学生は鉛筆を使います。")]
    assert found == ["学生", "は", "鉛筆", "を", "使い", "ます", "。"]


def test_nothing_of_the_users_is_overwritten_and_the_extra_is_named(run, tmp_path, monkeypatch):
    (tmp_path / "meta.json").write_text("{}")
    for taken in (tmp_path, tmp_path / "meta.json"):
        with pytest.raises(PosmiError, match="is there already"):
            posmi.export(run, "spacy", taken)
    monkeypatch.setattr(folders, "find_spec", lambda name: None)
    with pytest.raises(PosmiError, match=r"posmi\[spacy\]"):
        posmi.export(run, "spacy", tmp_path / "new")
    assert not (tmp_path / "new").exists()
