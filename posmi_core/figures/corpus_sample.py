"""A few sentences of a corpus as HTML, by which a user checks how it was read."""

import numpy as np

from posmi_core.corpus.languages import language_title
from posmi_core.corpus.metadata import REFERENCE
from posmi_core.corpus.text import AnnotatedSentence, Corpus
from posmi_core.figures.markup import isolated, text_direction

MOST_WORDS = 40  # of a sentence


def sample_sentences(corpus: Corpus, count: int) -> list[int]:
    """The first sentences among those that have the most layers, and one with each layer."""
    text, layers = corpus.text, corpus.layers
    has_layer = [translation.sentences.filled for translation in layers.translations]
    for layer in filter(None, (layers.glosses, layers.morphemes)):
        has_layer.append(np.maximum.reduceat(layer.ids, text.offsets[:-1]) > 0)
    layer_counts = sum(has_layer, np.zeros(text.sentence_count, int)).astype(int)
    chosen = np.argsort(-layer_counts, kind="stable")[:count].tolist()
    for has in has_layer:
        chosen += [] if has[chosen].any() else [int(has.argmax())]
    return sorted(chosen)


def sample_html(corpus: Corpus) -> str:
    """Sentences with their morphemes, glosses and gold tags in lines below the words."""
    chosen = sample_sentences(corpus, 3 if corpus.gold or corpus.layers else 6)
    return "".join(_sentence(s, corpus.gold is not None) for s in corpus.annotated(chosen))


def _sentence(sentence: AnnotatedSentence, has_tags: bool) -> str:
    words = sentence.words[:MOST_WORDS]
    lines = {"morphemes": sentence.morphemes, "gloss": sentence.glosses}
    lines = {name: line for name, line in lines.items() if any(line)}
    if has_tags:
        lines["gold tag"] = [tag or "–" for tag in sentence.tags]
    cells = [
        _cell(isolated(word, 30), [isolated(line[at], 40) for line in lines.values()])
        for at, word in enumerate(words)
    ]
    if lines.keys() - {"gold tag"}:
        cells.insert(0, _cell("&nbsp;", [f'<i class="posmi-quiet">{name}</i>' for name in lines]))
    cells += ["…"] * (len(sentence.words) > MOST_WORDS)
    notes = [
        f"<i>{isolated(translation, 400)}</i>"
        + f" ({isolated(language_title(language), 20)})" * bool(language)
        for key, translation in sentence.translations.items()
        for language in [key.partition("#")[0]]
    ]
    if reference := sentence.about.get(REFERENCE):
        notes[-1:] = [" · ".join([*notes[-1:], isolated(reference, 40)])]
    below = "".join(f'<div class="posmi-quiet">{note}</div>' for note in notes)
    direction = text_direction("".join(words))
    return f'<div class="posmi-sentence" dir="{direction}">{" ".join(cells)}{below}</div>'


def _cell(word: str, below: list[str]) -> str:
    """A word above its other lines, all given as HTML."""
    if not below:
        return f'<span class="posmi-split">{word}</span>'
    lines = "".join(f"<small>{line}&#8203;</small>" for line in below)  # which keeps its height
    return f'<span class="posmi-token">{word}{lines}</span>'
