"""Lists of words with their meanings, which become a layer of a corpus."""

from dataclasses import replace
from pathlib import PurePath

from posmi_core.corpus.dictionaries import NO_LAYOUT, dictionary_files
from posmi_core.corpus.files import FileLike, name_of
from posmi_core.corpus.languages import language_code
from posmi_core.corpus.layers import merged_meanings
from posmi_core.corpus.text import Corpus


def with_word_list(corpus: Corpus, source: FileLike, encoding: str) -> Corpus:
    """The corpus with the meanings in a file, which may have any format of a dictionary."""
    dictionary = dictionary_files(source, encoding, NO_LAYOUT, None).read(as_word_list=True)
    if not (meanings := dictionary.meanings()):
        raise dictionary.error(
            "none of its words has a meaning. A table needs a column such as Gloss."
        )
    layers = corpus.layers
    if not (layers.glosses or layers.meanings):
        layers = replace(layers, gloss_language=language_code(dictionary.gloss_language))
    layers = replace(layers, meanings=merged_meanings([layers.meanings, meanings]))
    corpus = replace(corpus, layers=layers)

    in_text, name = set(map(str.lower, corpus.text.words)), PurePath(name_of(source)).name
    found = sum(word.lower() in in_text for word in meanings)
    note = f"The text has {found:,} of the {len(meanings):,} words in the word list {name}."
    if found:
        return corpus.with_notes([note])
    return corpus.with_notes(
        warnings=[f"{note} Check that its words come first, and their meanings second."]
    )
