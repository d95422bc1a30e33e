import pytest

from posmi_core.corpus.files import Upload
from posmi_core.corpus.vectors import read_vectors
from posmi_core.support.errors import ReadError

GLOVE = "the 1 2.5\nunused 0 0\n. . . 7 7\ndog -3 4e-1\n"


def vectors(text):
    return read_vectors(Upload("v.txt", text.encode()), ["The", "dog", "cat"])


@pytest.mark.parametrize(
    "text",
    [GLOVE, "4 2\n" + GLOVE.replace("\n", " \n"), "\ufeff\n" + GLOVE.replace("\n", "\r\n")],
    ids=["glove", "word2vec", "windows"],
)
def test_only_the_corpuss_words_are_kept(text):
    found = vectors(text)
    assert found.words == ("the", "dog")
    assert found.values.ravel().tolist() == pytest.approx([1, 2.5, -3, 0.4])
    assert found.rows_of(["The", "dog", "cat"]).tolist() == [0, 1, -1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("the 1 2\ndog 3\n", "line 2: expected a word and 2 numbers"),
        ("the 1 2\ndog 3 nan\n", "line 2: expected a word and 2 numbers"),
        ("the 1 2\ndog 3 4 5\n", "line 2: expected a word and 2 numbers"),
        ("the\tDET\n", "line 1: expected a word"),
        ("eel 1 2\n", "none of this corpus's words"),
        ("", "line 1: the file is empty"),
    ],
)
def test_a_bad_file_gets_its_line(text, message):
    with pytest.raises(ReadError, match=message):
        vectors(text)
