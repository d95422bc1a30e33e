"""A model that is learned from a treebank, to tag translations and glosses in its language."""

from posmi_core.corpus.splitting import Splitting
from posmi_core.corpus.text import Corpus, Text
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.state import State
from posmi_core.methods.universal.method import METHOD
from posmi_core.methods.universal.rebuilding.everyday_language import everyday_changes
from posmi_core.methods.universal.rebuilding.supervised import train_tagger
from posmi_core.methods.universal.rebuilding.variants import changed
from posmi_core.methods.universal.trust import KEY, Trust
from posmi_core.model.log import EditLog
from posmi_core.model.model import Model
from posmi_core.model.trained import TrainedModel

SUPERVISED = "trained on a treebank"


def treebank_model(treebank: Corpus, language: str, source: str) -> tuple[Model, Trust]:
    """Return a model of the method `universal`, and its accuracy on sentences that were held out.

    language: a code, by which everyday words that news lacks are added for the shipped languages.
    source: what the treebank is called, with its licence. The model's file records it.
    """
    tables, trust = train_tagger(changed(treebank, everyday_changes(language)), source)
    state = State(0, tables.arrays(), {KEY: trust.model_dump()})
    settings, words = METHOD.settings.parse({}), Text.of_words(tables.forms)
    trained = TrainedModel(METHOD, settings, words, Splitting(), UPOS, lambda: state, (SUPERVISED,))
    return Model(trained, EditLog(UPOS)), trust
