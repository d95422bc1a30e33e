import doctest
import inspect
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import cosine_similarity

import posmi_core as posmi
from posmi_core.corpus.formats.writers import write_corpus
from tests.helpers import QUICK, ROOT


@pytest.mark.slow
def test_the_readmes_example_runs(corpus, tmp_path, monkeypatch, capsys):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    (tmp_path / "corpus.conllu").write_text("".join(write_corpus(corpus, "conllu")))
    shown = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("plotly.graph_objects.Figure.show", lambda figure: shown.append(figure))
    exec(code, {})
    assert "many_to_one" in capsys.readouterr().out
    assert shown[0].data[0].type == "heatmap"


def test_every_exported_name_loads():
    assert all(getattr(posmi, name) is not None for name in posmi.__all__)
    assert not hasattr(posmi, "absent")


def test_tagging_takes_a_string_lists_or_a_corpus(run):
    sentences = [["the", "dog", "zorbled", "."], ["Ada", "walks"]]
    tagged = posmi.tag(run, "the dog zorbled. Ada walks")
    assert [[word for word, _ in sentence] for sentence in tagged] == sentences
    assert (
        tagged
        == posmi.tag(run, sentences)
        == posmi.tag(run, posmi.corpus_from_sentences(sentences))
    )
    assert tagged[0][0][1] == dict(pair for s in posmi.tag(run, run.corpus) for pair in s)["the"]
    with pytest.raises(posmi.PosmiError, match="list of words for each sentence"):
        posmi.tag(run, sentences[0])


@pytest.mark.parametrize("word", ["dog", "zorbling"])
def test_neighbours_are_the_nearest_by_cosine(run, word):
    text, tagger = run.corpus.text, run.tagger()
    cosines = cosine_similarity(tagger.word_vectors([word]), tagger.word_vectors(text.words))[0]
    eligible = (text.counts >= 3) & (np.array(text.words) != word)
    near = posmi.neighbours(run, word, count=5, min_count=3)
    np.testing.assert_allclose(near["similarity"], np.sort(cosines[eligible])[:-6:-1], atol=2e-3)
    ids = [text.index[other] for other in near["word"]]
    np.testing.assert_allclose(near["similarity"], cosines[ids], atol=2e-3)
    assert near["cluster"].tolist() == tagger.word_posteriors(text).argmax(1)[ids].tolist()


def test_plots_show_the_runs_own_numbers(run):
    curve = posmi.plot_training(run, measure="many_to_one").data[0]
    assert curve.y[-1] == posmi.evaluate(run).many_to_one
    cells = posmi.plot_confusion(run, run).data[1]
    assert cells.text == tuple("100" * (x == y) for x, y in zip(cells.x, cells.y, strict=True))
    words = posmi.plot_map(run, words=50, projection="pca", colour="gold_tag")
    assert sum(len(trace.x) for trace in words.data if trace.mode == "markers") == 50


@pytest.mark.slow
def test_each_exported_function_is_documented_with_an_example_that_runs(
    corpus, tmp_path, monkeypatch, own_methods
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus.conllu").write_text("".join(write_corpus(corpus, "conllu")))
    names = {"posmi": posmi, "pd": pd, "corpus": corpus, "run": posmi.train(corpus, **QUICK)}
    for name in posmi.__all__:
        text = inspect.getdoc(exported := getattr(posmi, name)) or ""
        if inspect.isfunction(exported):
            signature = inspect.signature(exported)
            assert all(f"\n    {argument}: " in text for argument in signature.parameters), name
            assert ">>> " in text and ("Returns:" in text or signature.return_annotation is None), (
                name
            )
        example = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
        assert not doctest.DocTestRunner().run(example).failed, name


def test_released_names_and_arguments_are_all_there():
    released = {
        "train": "corpus method name device threads workspace progress settings",
        "tag": "run text device",
        "evaluate": "run corpus device",
        "corpus_from_sentences": "sentences tags name",
        "read_corpus": "files format encoding tag_column tag_map word_characters",
        "gradient_bias": "run batch_sizes control progress settings",
    }
    for name, arguments in released.items():
        now = [
            a for a in inspect.signature(getattr(posmi, name)).parameters if a in arguments.split()
        ]
        assert now == arguments.split()
    assert [name for name in ("consensus", "brown") if posmi.METHODS[name].rival] == ["brown"]


def test_runs_models_and_corpora_read_well_in_a_notebook(run):
    run.rename("mine")
    accuracy, types = run.scores["many_to_one"], len(run.corpus.text.words)
    facts = f"'mine', variational, 13 clusters, finished, many-to-one {accuracy:.1f}%"
    assert repr(run) == f"<Run {run.id}: {facts}>"
    assert repr(run.model()) == f"<Model: variational, 13 clusters, {types} words>"
    assert repr(run.corpus).endswith(f"{types} types, 13 gold tags>")
    run.delete()
    assert repr(run) == f"<Run {run.id}: deleted>"
