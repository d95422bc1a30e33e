import pytest
from typer.testing import CliRunner

import posmi_core as posmi
from posmi_core.cli import cli
from posmi_core.corpus.files import InputFile, Upload
from posmi_core.corpus.labellings import read_labels
from posmi_core.support.errors import PosmiError
from tests.helpers import as_tsv, read

CORPUS = read("the\tD\ncat\tN\nsat\tV\n\nthe\tD\n1\tN\n\n")


def labels_of(content):
    run = posmi.import_run(Upload("out.txt", content.encode()), CORPUS)
    return " ".join(label for sentence in posmi.tag(run, CORPUS) for _, label in sentence)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("0\n3\n1\n\n0\n3\n", "0 3 1 0 3"),
        ("0\r\n3\r\n1\r\n0\r\n3", "0 3 1 0 3"),
        ("0 3 1\n0 3\n", "0 3 1 0 3"),
        ("the\tx\ncat\t$\nsat\tz\n\nthe\tx\n1\t$\n", "x $ z x $"),
        ("Output\nTag,Word\nx,the\ny,cat\nz,sat\n,\nx,the\ny,1\n", "x y z x y"),
        ("0\tthe\t2\n10\tcat\t1\n10\t1\t1\n11\tsat\t5\n11\tother\t5\n", "0 10 11 0 10"),
    ],
)
def test_another_tools_labels_are_read_in_their_usual_shapes(content, expected):
    assert labels_of(content) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("the\tx\ncat\ty\nthe\tx\n1\ty\n", "line 3: expected the word “sat” but found “the”"),
        ("0\n1\n\n0\n1\n2\n", "line 4: a sentence starts here"),
        ("0\n1\n2\n0\n", "line 4: the labels end after 4 of the corpus's 5"),
        ("0\n1\n2\n0\n1\n1\n", "line 6: the corpus has only 5 tokens"),
        ("0\tthe\t2\n10\tcat\t1\ncat\n", "line 3: expected a bit string"),
        ("0\tder\t2\n", "none of the words"),
        ("0\tder\t2\n1\t1\t1\n", "cover only 20% of the corpus's tokens"),
    ],
)
def test_a_misaligned_file_names_the_first_line_that_differs(workspace, content, message):
    with pytest.raises(PosmiError, match=message):
        labels_of(content)
    assert workspace.runs() == []


def test_imported_paths_score_as_their_run_and_refuse_new_text_until_refitted(corpus):
    brown = posmi.train(corpus, "brown")
    run = posmi.import_run(Upload("paths", posmi.export(brown, "paths")), corpus)
    assert run.scores == pytest.approx(brown.scores) and run.record.method == "imported"
    with pytest.raises(PosmiError, match="cannot tag new text"):
        posmi.tag(run, "the zorble")
    assert posmi.tag(posmi.refit(run), "the zorble")[0][0][1] in run.cluster_names


@pytest.mark.parametrize("separator", ",;")
def test_paths_from_a_spreadsheet_read_as_the_tools_own(separator):
    text = posmi.corpus_from_sentences([["a", separator, "b", "a"]]).text
    saved = f'0|a|2\r\n10|"{separator}"|1\r\n||\r\n11|b|1\r\n'.replace("|", separator)
    labels, names = read_labels(InputFile(Upload("paths.csv", saved.encode())), text)
    assert [names[label] for label in labels] == ["0", "10", "11", "0"]


def test_paths_that_lack_words_say_how_much_they_cover():
    with pytest.warns(UserWarning, match="covers 80% of the corpus's tokens, and 3 of its 4 word"):
        assert labels_of("0\tthe\t2\n10\tcat\t1\n10\t1\t1\n") == "0 10 unlisted 0 10"


@pytest.mark.parametrize(
    ("labels", "names"), [("0 3 1 0 3", "0 1 2 3"), ("700 90 1200 700 90", "90 700 1200")]
)
def test_numbers_far_apart_are_names_and_make_no_empty_clusters(workspace, labels, names):
    assert labels_of(labels.replace(" ", "\n")) == labels
    assert list(workspace.runs()[0].cluster_names) == names.split()


def test_the_command_says_so_in_one_line(tmp_path, recwarn):
    (paths := tmp_path / "paths").write_text("0\tthe\t2\n10\tcat\t1\n")
    (file := tmp_path / "corpus.tsv").write_text(as_tsv(CORPUS))
    done = CliRunner().invoke(cli, ["import", str(paths), f"--corpus={file}", "--json"])
    (line,) = done.stderr.splitlines()
    assert line.startswith("The file covers 60% ") and done.stdout.startswith("{")
    assert not any("covers" in str(warning.message) for warning in recwarn)
