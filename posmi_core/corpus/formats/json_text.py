"""JSON objects with running text, and perhaps labelled spans, as from doccano or Prodigy."""

from collections.abc import Iterator, Sequence
from typing import Any

from posmi_core.corpus.files import NOT_TEXT, InputFile
from posmi_core.corpus.formats.reader import NO_COLUMN
from posmi_core.corpus.metadata import TEXT
from posmi_core.corpus.segmenting import segmenter_for
from posmi_core.corpus.tables.names import TEXT_HEADERS, header_key
from posmi_core.corpus.text import AnnotatedSentence
from posmi_core.support.errors import quote

SPAN_KEYS = (("start", "startoffset"), ("end", "endoffset"), ("label", "tag", "pos"))


def text_of(value: Any) -> str | None:
    """An object's string under a key such as `text`, if it has one."""
    if not isinstance(value, dict):
        return None
    strings = {header_key(key): text for key, text in value.items() if isinstance(text, str)}
    return next((strings[key] for key in TEXT_HEADERS if key in strings), None)


def _spans(listed: Any) -> dict[tuple[int, int], str]:
    """The label of each span in a list of `[start, end, label]`, or of objects with those keys."""
    labels = {}
    for span in listed if isinstance(listed, list) else ():
        if isinstance(span, dict):
            fields = {header_key(key): field for key, field in span.items()}
            span = [next((fields[k] for k in keys if k in fields), None) for keys in SPAN_KEYS]
        match span:
            case [str(start), str(end), str(label)] if (start + end).isdecimal() and start and end:
                labels[int(start[:12]), int(end[:12])] = " ".join(label.split())
    return labels


class RunningText:
    """Splits each object's text. Its spans are gold tags if they label most words, one by one."""

    def __init__(self, file: InputFile, sample: Sequence[Any], asked: str | None) -> None:
        self._file = file
        objects = [value for value in sample if text_of(value) is not None]
        texts = [text_of(value) or "" for value in objects]
        self.segmenter = segmenter_for("\n\n".join(texts).split("\n"), file.like)
        keys = list(dict.fromkeys(key for value in objects for key in value if _spans(value[key])))
        if asked:
            found = [key for key in keys if header_key(key) == header_key(asked)]
        else:
            found = [key for key in keys if self._labels_words(objects, key)]
        if asked not in (None, NO_COLUMN) and not found:
            raise file.error(None, f"it has no labelled spans under the key {quote(asked or '')}.")
        self.key = next(iter(found), None)
        notes = ["posmi split each text into sentences and words.", *self.segmenter.word_notes]
        if keys and not (asked or found):
            notes.append(f"The spans under {quote(keys[0])} are not a tag for each word.")
        self.notes = tuple(notes)

    @staticmethod
    def _labels_words(objects: Sequence[Any], key: str) -> bool:
        labelled = [(text_of(v) or "", spans) for v in objects if (spans := _spans(v.get(key)))]
        single = sum(" " not in text[a:b] for text, spans in labelled for a, b in spans)
        return 2 * single > sum(len(text.split()) for text, _ in labelled)

    def sentences(self, line: int, value: Any) -> Iterator[AnnotatedSentence]:
        """The sentences of one object, which stands at this line of the file."""
        text, labels, end = text_of(value) or "", _spans(value.get(self.key)), 0
        if NOT_TEXT.search(text + "".join(labels.values())):
            raise self._file.error(line, "this text has an escape that is no character.")
        for sentence in self.segmenter.sentences(text.splitlines()):
            words = self.segmenter.words(sentence)
            tags = [""] * len(words)
            for at, word in enumerate(words if labels else ()):
                if (start := text.find(word, end)) >= 0:
                    end = start + len(word)
                    tags[at] = labels.get((start, end), "")
            yield AnnotatedSentence(words, tags, {TEXT: sentence})
