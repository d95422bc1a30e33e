"""A small glossed corpus in a made-up language."""

from posmi_core.corpus.builder import CorpusBuilder
from posmi_core.corpus.text import AnnotatedSentence


def glossed_corpus(*sentences):
    """Each sentence is its morphemes, its glosses, its tags and its translation."""
    builder = CorpusBuilder()
    builder.add(
        AnnotatedSentence(
            morphemes.replace("-", "").replace("=", "").split(),
            tags.split(),
            {"reference": f"tale.{number}"},
            {"en": translation},
            glosses.split(),
            morphemes.split(),
        )
        for number, (morphemes, glosses, tags, translation) in enumerate(sentences, 1)
    )
    return builder.build("tales")


TALES = [
    ("kori=na ta-lomu", "dog=DEF PST-sleep", "n v", "the dog slept"),
    ("mesa=na ta-piki kori", "child=DEF PST-see dog", "n v n", "the child saw a dog"),
    ("korina ta-vanu", "dog=DEF PST-go", "n v", "the dog went"),
    ("kori=na lomu", "dog=DEF sleep", "n v", "the dog sleeps"),
    ("kori=na ta-piki mesa", "dog=DEF PST-see child", "n v n", "the dog saw a child"),
    ("suli=na ta-lomu", "bird=DEF PST-sleep", "n v", "the bird slept"),
    ("mesa=na ta-lomu", "child=DEF PAST-sleep", "n v", "the child slept"),
]
