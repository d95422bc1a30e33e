"""What the grammatical labels of glosses, such as PST or 3SG, say of a word's part of speech.

The labels are those of the Leipzig Glossing Rules, with common other spellings.
"""

from typing import NamedTuple

import regex


class LabelClass(NamedTuple):
    labels: str
    alone: dict[str, float]  # the tags of a word that is glossed by labels only
    attached: dict[str, float]  # the tags of a word that has such a label beside its meaning


PERSON, UNKNOWN = "1", "?"  # stand for any person, and for a label that is not listed

CLASSES = (
    LabelClass("PUNCT", {"PUNCT": 1}, {}),
    LabelClass("INTJ INTERJ EXCL EXCLAM FILL HES HESIT IDEO IDEOPH IDPH", {"INTJ": 1}, {}),
    LabelClass("PN NPROP NAME PROPN", {"PROPN": 1}, {"PROPN": 1}),
    LabelClass("NUM CARD", {"NUM": 1}, {"NUM": 1}),
    LabelClass("COORD CONJ CCONJ DISJ", {"CCONJ": 0.85, "SCONJ": 0.15}, {}),
    LabelClass("REL", {"SCONJ": 0.5, "PRON": 0.35, "DET": 0.15}, {"VERB": 1}),
    LabelClass("COMP SUBORD SBRD SCONJ QUOT PURP CSL", {"SCONJ": 0.75, "PART": 0.25}, {"VERB": 1}),
    LabelClass("DEF INDF INDEF ART DET SPEC", {"DET": 0.95, "PRON": 0.05}, {"NOUN": 1}),
    LabelClass("DEM PROX DIST MED ANAPH", {"DET": 0.6, "PRON": 0.3, "ADV": 0.1}, {"NOUN": 1}),
    LabelClass("COP AUX EXIST", {"AUX": 0.85, "VERB": 0.15}, {"AUX": 0.7, "VERB": 0.3}),
    LabelClass(
        """PST PAST PRS PRES FUT NPST NFUT AOR PRET PFV IPFV IMPF IPF PRF PERF PROG CONT DUR HAB
        PROSP COMPL CMPL INCOMPL INCMPL ICPL ITER INCH IMP SBJV SUBJ OPT JUSS HORT COND CND IRR
        REAL POT ABIL DESID PROH EVID TAM""",
        {"AUX": 0.8, "PART": 0.17, "VERB": 0.03},
        {"VERB": 0.9, "AUX": 0.1},
    ),
    LabelClass(
        "INF PTCP CVB GER CAUS PASS APPL ANTIP MID TR INTR FIN",
        {"PART": 0.5, "AUX": 0.5},
        {"VERB": 1},
    ),
    LabelClass("NEG", {"PART": 0.6, "AUX": 0.25, "ADV": 0.15}, {"VERB": 0.8, "AUX": 0.2}),
    LabelClass(PERSON, {"PRON": 0.95, "DET": 0.05}, {"VERB": 0.6, "NOUN": 0.2, "PRON": 0.2}),
    LabelClass("PRO PRON REFL RECP LOG", {"PRON": 1}, {"VERB": 0.6, "PRON": 0.4}),
    LabelClass("POSS", {"ADP": 0.6, "PRON": 0.2, "PART": 0.2}, {"NOUN": 1}),
    LabelClass(
        """NOM ACC GEN DAT ERG ABS LOC ABL ALL INS INST INSTR COM BEN OBL DIR ESS ILL INE ELA ADE
        ASSOC PREP POSTP ADP PP OBJ""",
        {"ADP": 0.9, "PART": 0.1},
        {"NOUN": 0.8, "PRON": 0.1, "PROPN": 0.1},
    ),
    LabelClass("FOC TOP EMPH Q INT INTERR VOC PTCL PRT CONTR DM", {"PART": 0.85, "ADV": 0.15}, {}),
    LabelClass("NMLZ NMZ DIM AUG AGT", {"PART": 0.6, "SCONJ": 0.4}, {"NOUN": 1}),
    LabelClass("ADJ ADJZ CMPR SUPL", {"PART": 0.5, "ADV": 0.5}, {"ADJ": 1}),
    LabelClass("ADV ADVZ", {"PART": 0.5, "ADV": 0.5}, {"ADV": 1}),
    LabelClass("CLF", {"NOUN": 0.5, "PART": 0.3, "DET": 0.2}, {"NOUN": 0.5, "NUM": 0.5}),
    LabelClass(
        "SG SING PL PLUR DU M F N MASC FEM NEUT ANIM INAN",
        {"DET": 0.55, "PART": 0.3, "PRON": 0.15},
        {"NOUN": 0.7, "ADJ": 0.15, "VERB": 0.15},
    ),
    LabelClass(UNKNOWN, {"PART": 0.4, "AUX": 0.25, "ADP": 0.15, "INTJ": 0.1, "SCONJ": 0.1}, {}),
)
"""Of the labels that are a word's whole gloss, the one whose class comes first here decides."""

CLASS_OF = {label: number for number, kind in enumerate(CLASSES) for label in kind.labels.split()}
_PERSON = regex.compile(r"(?i)[123](?:(?:sg|sing|pl|plur|du|nsg|pc|in|ex)\p{L}*|\p{L}{0,2})")


def label_class(part: str, is_word: bool) -> int | None:
    """The place in CLASSES of one part of a gloss, or None if it is not a grammatical label.

    is_word: whether, in lower case, it is a word of the gloss's language, as "all" and "art" are.
    """
    name = part.removeprefix("$")  # with which some users of Toolbox mark every label
    if _PERSON.fullmatch(name):
        return CLASS_OF[PERSON]
    if name != part:
        return CLASS_OF.get(name.upper(), CLASS_OF[UNKNOWN])
    if part.isupper() and len(part) > 1:
        return CLASS_OF.get(part, None if is_word else CLASS_OF[UNKNOWN])
    return None if is_word and len(part) > 1 else CLASS_OF.get(part.upper())
