"""Examples as aligned text, as LaTeX and as HTML."""

import shutil
import subprocess

import pytest

import posmi_core as posmi
from posmi_core.analysis.interlinear import as_gb4e, as_text, example_at
from posmi_core.figures.interlinear import interlinear_sentence
from tests.glossed import TALES, glossed_corpus

AWKWARD = glossed_corpus(
    *TALES[:1],
    (r"[a_b] \input{x} <b>", "$3sg 50%&# ~^", "n n n", r"\end{exe} <i>a</i> --x"),
    ("*only", "", "n", ""),
)


def test_text_has_each_gloss_under_its_word():
    corpus = glossed_corpus(*TALES[:1], ("犬=が ねた", "dog=NOM slept", "n v", ""))
    assert as_text([example_at(corpus, 0), example_at(corpus, 3)]) == (
        "(1) korina   talomu\n"
        "    kori=na  ta-lomu\n"
        "    dog=DEF  PST-sleep\n"
        "    ‘the dog slept’ (tale.1)\n"
        "\n"
        "(2) 犬が     ねた\n"
        "    犬=が    ねた\n"
        "    dog=NOM  slept\n"
        "    (tale.2)\n"
    )


def test_a_long_sentence_is_wrapped_and_cut_around_the_word():
    corpus = posmi.corpus_from_sentences([[f"w{n}" for n in range(5_000)]])
    example = example_at(corpus, 2_000)
    assert [example.words[at] for at in (0, *example.marked, -1)] == ["…", "w2000", "…"]
    assert max(map(len, as_text([example]).splitlines())) <= 80


def test_latex_keeps_users_text_as_text():
    assert as_gb4e([example_at(AWKWARD, 3)]).splitlines()[3:6] == [
        r"\gll {{[}a\_b{]}} \textbf{\textbackslash{}input\{x\}} {\textless{}b\textgreater{}} \\",
        r"     {\$3sg} {50\%\&\#} {\textasciitilde{}\textasciicircum{}} \\",
        r"\glt `{}\textbackslash{}end\{exe\} \textless{}i\textgreater{}a\textless{}/i"
        r"\textgreater{} -\/-x{}' (tale.2)",
    ]


@pytest.mark.slow
def test_gb4e_compiles_it(tmp_path):
    if not shutil.which("pdflatex") or subprocess.run(["kpsewhich", "gb4e.sty"]).returncode:
        pytest.skip("pdflatex with gb4e is not installed")
    body = as_gb4e([example_at(AWKWARD, position) for position in (0, 3, 5)])
    head = r"\documentclass{article}\usepackage{gb4e}\begin{document}"
    (tmp_path / "examples.tex").write_text(f"{head}\n{body}\\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "examples.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_html_marks_the_word_and_its_equivalent_and_keeps_text_as_text():
    shown = interlinear_sentence(AWKWARD, 4, lambda position, translation: (10, 18))
    assert "<mark>&lt;b&gt;</mark>" in shown and ">&lt;i&gt;a&lt;/i&gt;</mark> --x" in shown
    assert "<b>" not in shown and "<i>" not in shown and "tale.2" in shown and "$3sg" in shown
