"""Fills a FLEx text. Each word without a category gets one, with the status of a guess."""

from posmi_core.corpus.formats import flex
from posmi_core.corpus.formats.transcripts import as_class
from posmi_core.exports.filling.filler import Filled, Guess, Request
from posmi_core.exports.filling.splicing import Markup, escaped, start_tag
from posmi_core.exports.filling.transcripts import EARLIER, guessed

STATUS = "guessByStatisticalAnalysis"


def fill(request: Request) -> Filled:
    systems, markup = flex.WritingSystems(request.file), Markup(request.file)
    transcript = flex.transcript(request.file, request.tag_column, systems)
    language = systems.classes or systems.translation or "en"
    opening = start_tag("item", {"type": "pos", "lang": language, "analysisStatus": STATUS})
    guesses, kept, unanalysed, earlier = list[Guess](), 0, 0, False
    for utterance, classes in guessed(request, transcript):
        unanalysed += bool(utterance.words) and not utterance.place
        for word, form, found in zip(utterance.place, utterance.words, classes, strict=False):
            lines = [item for item in word.children("item") if item.get("type") == "pos"]
            if own := [item for item in lines if as_class(item.text.strip())]:
                kept, earlier = kept + 1, earlier or own[0].get("analysisStatus") == STATUS
            elif found and not flex.items(word, "punct"):
                item = f"{opening}{escaped(found[0])}</item>"
                if blank := next((line for line in lines if line.get("lang") == language), None):
                    markup.splice(blank.start, markup.end(blank), item)
                else:
                    markup.add_after(word.children()[-1], [item])
                guesses.append(Guess(word.line, form, *found))
    notes = [EARLIER] * earlier
    if unanalysed:
        notes.append(
            f"Phrases that are not divided into words have no place for classes ({unanalysed:,} "
            "here). Open the text in FLEx's Analyze tab, and export it again."
        )
    return Filled(guesses, kept, markup.to_bytes(), tuple(notes))
