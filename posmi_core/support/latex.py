"""Users' text as LaTeX that prints just that text."""

import re

ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {character: "{" + character + "}" for character in "[]*"}  # which `\\` would take as options
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"`": r"\textasciigrave{}", '"': r"\texttt{\char34}"}
)
LIGATURE = re.compile(r"([-',])(?=\1)")  # two hyphens would become a dash, and so on


def latex_text(text: str) -> str:
    """The text on one line, with every sign that LaTeX would act on escaped."""
    one_line = re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text)
    return LIGATURE.sub(r"\1\\/", one_line.translate(ESCAPES))
