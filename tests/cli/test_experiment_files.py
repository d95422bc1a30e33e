import pytest

from posmi_core.cli.experiment_files import read_request
from posmi_core.support.errors import PosmiError

GRID = """
corpora = ["a.tsv", "a.tsv+b.tsv", "stored:0123456789abcdef"]
word-list = "words.csv"
seeds = 2

[settings]
dictionary = ["gold", "tags.csv"]
"""


def test_every_path_in_a_toml_file_counts_from_its_folder(tmp_path):
    a, b, words, tags = (str(tmp_path / n) for n in ("a.tsv", "b.tsv", "words.csv", "tags.csv"))
    (tmp_path / "a.tsv").touch()
    (path := tmp_path / "grid.toml").write_text(GRID)
    corpora, reading, design = read_request(["first.tsv", str(path)])
    assert corpora == ["first.tsv", a, f"{a}+{b}", "stored:0123456789abcdef"]
    assert (reading["word_list"], reading["tag_map"]) == ([words], None)
    assert design == {"seeds": 2, "settings": {"dictionary": ["gold", tags]}}


def test_two_toml_files_may_differ_only_in_their_corpora(tmp_path):
    files = [str(tmp_path / f"{name}.toml") for name in "abc"]
    for name, seeds in zip("abc", (2, 2, 3), strict=True):
        (tmp_path / f"{name}.toml").write_text(f'corpora = "{name}.tsv"\nseeds = {seeds}')
    corpora, _, design = read_request(files[:2])
    assert (corpora, design) == ([str(tmp_path / "a.tsv"), str(tmp_path / "b.tsv")], {"seeds": 2})
    with pytest.raises(PosmiError, match="differ in more than their corpora"):
        read_request(files[1:])
