"""The headers that posmi knows, as `header_key` spells them. The likeliest come first."""

import re
import unicodedata
from functools import lru_cache


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


TOKEN_HEADERS = _names("word form token wordform")  # which never stand over sentences
WORD_HEADERS = (*TOKEN_HEADERS, "words", "tokens", "text")
CLDF_TEXT = "primarytext"
TEXT_HEADERS = _names(
    f"""{CLDF_TEXT} text sentence sentences sentencetext utterance transcription transcript
    vernacular example phrase sent"""
)
TAG_HEADERS = _names(
    """gold upos pos postag partofspeech partsofspeech goldtag tag wordclass tags postags xpos ps
    lexicalcategory grammaticalcategory grammaticalinfo graminfo grammaticalclass lexicalclass
    wordtype wordcategory class classes category label labels categoriagramatical classegramatical
    categoriegrammaticale partiedudiscours categoria categorie classe clase wortart woordsoort
    ordklass ordklasse kelaskata частьречи"""
)
SENTENCE_HEADERS = _names("sentenceid sentid sentenceno sentencenumber sentence sent")
DOCUMENT_HEADERS = _names("docid documentid textid")
REFERENCE_HEADERS = _names("reference ref id sentenceid sentid exampleid verse")
TRANSLATION_HEADERS = _names("translatedtext translation freetranslation ft trans")
GLOSS_HEADERS = _names("gloss glosses ge meaning meanings definition")
MORPHEME_HEADERS = _names("analyzedword analysedword morphemes morphs segmentation mseg mb")

DICTIONARY_HEADERS = _names(  # which no text has
    "headword lexeme lexemeform lx lexicalunit lexicalentry vedette lexema stichwort"
)
CITATION_HEADERS = _names("citationform lexicalcitationform lc")
HEADWORD_HEADERS = (
    *DICTIONARY_HEADERS,
    *_names("word form token wordform words tokens lemma entry vernacular"),
    *CITATION_HEADERS,
    *_names("text mot lemme palabra palavra lema entrada wort woord ord kata слово"),
)


@lru_cache(1_024)
def header_key(cell: str) -> str:
    """Return a header's letters in lower case, without accents or a remark such as `(en)`."""
    bare = re.sub(r"(?s)(?<=.)[(\[].*", "", cell[:100])
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", bare.casefold())))
