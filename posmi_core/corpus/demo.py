"""A synthetic corpus: English-like sentences from a small grammar.

Nouns inflect for number, verbs for agreement, tense and aspect, and adverbs derive from
adjectives, so spelling is informative. Some stems are both noun and verb, some both
adjective and verb, and `to` and `her` have two tags each, so spelling is not enough.
"""

import random
from collections.abc import Sequence
from itertools import accumulate

from posmi_core.corpus.builder import CorpusBuilder
from posmi_core.corpus.text import Corpus, Source

NOUN_OR_VERB = "walk paint watch plant answer dance cook report guard print visit smile mark trade"
ADJECTIVE_OR_VERB = "open clean calm warm slow clear"
NOUNS = f"""dog farmer river {NOUN_OR_VERB} garden teacher window letter village bird sailor
    bridge kitchen doctor forest basket story engine island painter market candle mountain horse
    neighbour ladder valley student harbour blanket rabbit tower baker meadow lantern pilot
    orchard cousin kettle library fox singer cellar wagon stranger pebble castle weaver
    station goat mirror pocket tailor chimney violin otter shepherd barrel poet city""".split()
VERBS = f"""follow carry like {NOUN_OR_VERB} {ADJECTIVE_OR_VERB} borrow admire push greet collect
    describe repair notice remember lift protect discover chase gather measure deliver enjoy
    examine fetch imagine prepare rescue select polish accept explore invite praise""".split()
ADJECTIVES = f"""quiet bright strange {ADJECTIVE_OR_VERB} careful proud brave cheerful curious
    eager famous graceful honest kind loud nervous patient polite quick rough serious sweet
    silent soft thoughtful wise fierce generous hopeful anxious bold playful""".split()
NAMES = """Ada Bruno Chidi Dalia Emeka Farah Goran Hana Ivo Jun Kofi Lena Mateo Noor Oslo
    Quito""".split()
PREPOSITIONS = ["in", "to", "with", "on", "near", "from", "under", "behind", "beside", "across"]
NUMBERS = ["two", "three", "four", "five", "12", "seven", "20", "100", "1200"]

Phrase = list[tuple[str, str]]


def inflect(stem: str, ending: str) -> str:
    if ending in ("s", "ed") and stem.endswith("y") and stem[-2] not in "aeiou":
        return stem[:-1] + ("ies" if ending == "s" else "ied")
    if ending == "s" and stem.endswith(("s", "x", "sh", "ch")):
        return stem + "es"
    return (stem.removesuffix("e") if ending in ("ed", "ing") else stem) + ending


class _Grammar:
    def __init__(self, seed: int) -> None:
        self._draw = random.Random(seed).random  # the one stream that Python keeps stable

    def chance(self, probability: float) -> bool:
        return self._draw() < probability

    def pick(self, options: Sequence[str]) -> str:
        """Choose one of the options. Earlier ones are commoner, by Zipf's law."""
        totals = list(accumulate(1 / rank for rank in range(2, len(options) + 2)))
        point = self._draw() * totals[-1]
        return next(x for x, total in zip(options, totals, strict=True) if point < total)

    def adverb(self) -> Phrase:
        plain = self.pick(["often", "never", "always", "seldom"])
        return [(plain if self.chance(0.3) else self.pick(ADJECTIVES) + "ly", "ADV")]

    def noun_phrase(self, plural: bool, pronouns: Sequence[str] = ()) -> Phrase:
        if pronouns and self.chance(0.22):
            return [(self.pick(pronouns), "PRON")]
        if not plural and self.chance(0.15):
            return [(self.pick(NAMES), "PROPN")]
        determiners = ["the", "some", "her", "these"] if plural else ["the", "a", "her", "this"]
        phrase = [(self.pick(determiners), "DET")]
        if plural and self.chance(0.4):
            phrase = [(self.pick(NUMBERS), "NUM")] if self.chance(0.6) else []
        while self.chance(0.33):
            phrase.append((self.pick(ADJECTIVES), "ADJ"))
        phrase.append((inflect(self.pick(NOUNS), "s" if plural else ""), "NOUN"))
        if phrase[0][0] == "a" and phrase[1][0][0] in "aeiou":
            phrase[0] = ("an", "DET")
        return phrase

    def verb_group(self, plural: bool) -> Phrase:
        auxiliary, ending = [], "ed" if self.chance(0.5) else "" if plural else "s"
        if self.chance(0.15):
            auxiliary, ending = [self.pick(["will", "can", "must", "might"])], ""
        elif self.chance(0.18):
            auxiliary, ending = [self.pick(["are", "were"] if plural else ["is", "was"])], "ing"
        phrase = [(word, "AUX") for word in auxiliary] + (self.adverb() if self.chance(0.2) else [])
        if self.chance(0.1):
            wish = inflect(self.pick(["want", "try", "hope", "decide"]), ending)
            phrase, ending = [*phrase, (wish, "VERB"), ("to", "PART")], ""
        return [*phrase, (inflect(self.pick(VERBS), ending), "VERB")]

    def clause(self) -> Phrase:
        plural = self.chance(0.4)
        phrase = self.noun_phrase(plural, ["they", "we", "you"] if plural else ["she", "he", "it"])
        phrase += self.verb_group(plural)
        phrase += self.noun_phrase(self.chance(0.4), ["them", "her", "him", "it", "us"])
        while self.chance(0.4):
            phrase += [(self.pick(PREPOSITIONS), "ADP"), *self.noun_phrase(self.chance(0.3))]
        return phrase + (self.adverb() if self.chance(0.12) else [])

    def sentence(self) -> Phrase:
        phrase = self.clause()
        if self.chance(0.25):
            phrase += [(",", "PUNCT"), (self.pick(["and", "but", "or"]), "CCONJ"), *self.clause()]
        return [*phrase, ("!" if self.chance(0.08) else ".", "PUNCT")]


def demo_corpus(sentences: int = 2_500, seed: int = 0) -> Corpus:
    """Generate a synthetic corpus with gold tags, from a small grammar.

    Args:
        sentences: How many.
        seed: Fixes them.

    Returns:
        The corpus.

    Example:
        >>> posmi.demo_corpus(10).text.sentence_count
        10
    """
    grammar, builder = _Grammar(seed), CorpusBuilder()
    phrases = (grammar.sentence() for _ in range(sentences))
    builder.add(([word for word, _ in phrase], [tag for _, tag in phrase]) for phrase in phrases)
    note = (
        "Synthetic: generated from a small English-like grammar with inflection and ambiguous "
        "words. Real languages are harder."
    )
    source = Source("demo", "generated", "utf-8", None, len(builder), (note,))
    return builder.build("Demo (synthetic)", [source])
