"""The commands that rebuild the taggers for translations and the combiner."""

import numpy as np
import pytest

import posmi_core as library
from posmi_core.methods.universal.combiner import load_combiners
from tests.helpers import as_tsv


def test_a_tagger_is_trained_on_a_treebank_and_tags_like_any_model(posmi, file, tmp_path):
    output, text = tmp_path / "mine.model", tmp_path / "text.txt"
    found = posmi("train-tagger", file, "--language=English", "--output", output, "--json")
    assert found["held_out_accuracy"] > 85
    text.write_text("The farmer admired thee.")
    assert posmi("tag", output, text).split()[1::2] == ["DET", "NOUN", "VERB", "PRON", "PUNCT"]
    file.write_text(as_tsv(library.demo_corpus(20)))
    assert "100 sentences" in posmi("train-tagger", file, "--output", output, fails=True)


@pytest.mark.slow
def test_a_combiner_is_trained_for_each_group_left_out(posmi, tmp_path):
    (folder := tmp_path / "treebanks").mkdir()
    command = "train-combiner", folder, "--output", (output := tmp_path / "combiner")
    for translated in (False, True):
        for name, count in (("aa", 12), ("bb", 15)):
            lines = []
            for words, tags in library.demo_corpus(count).sentences():
                lines += [f"# text_en = {' '.join(words)}"] * translated
                rows = enumerate(zip(words, tags, strict=True), 1)
                lines += [*(f"{n}\t{w}\t_\t{t}" + "\t_" * 6 for n, (w, t) in rows), ""]
            (folder / f"{name}.conllu").write_text("\n".join(lines) + "\n")
        assert translated or "Translated or glossed treebanks" in posmi(*command, fails=True)
    posmi(*command)
    combiners = load_combiners(output)
    assert list(combiners.by_left_out_group) == ["", "aa", "bb"]
    assert not np.allclose(combiners.without("aa").biases, combiners.without("").biases)
