"""A dictionary beside the texts, on the Lexicon page."""

import pytest

import posmi_core as posmi
from tests.helpers import QUICK
from tests.pages.visits import errors, labelled, shown, visit


@pytest.mark.slow
def test_a_dictionary_shows_its_coverage_and_teaches_the_run_once(copy_of, corpus):
    def draw(app):
        app.session_state["lexicon-part"] = "Your dictionary"
        return app.run()

    run, text = copy_of("consensus", **QUICK), corpus.text
    content = "Headword,Part of Speech\nthe,art\ndog,n\ncat,\n-s,sfx\n"
    app = visit("lexicon", run=run.id, part="Your dictionary")
    app.file_uploader[0].set_value([("mine.csv", content.encode(), "text/plain")])
    assert errors(draw(app)) == []
    classed = sum(text.counts[at] for at, w in enumerate(text.words) if w.lower() in ("the", "dog"))
    assert labelled(app.metric, "Text with a class").value == f"{classed / len(text):.0%}"
    assert not {"the", "dog", "cat"} & set(app.dataframe[0].value["word"])
    notes = shown(app.info)[0]  # on filling it, which says why “cat” has no guess
    assert notes.startswith("The texts have 2 of the entries.") and "no guess: 1." in notes
    labelled(app.button, "Teach the run these classes").click()
    assert errors(draw(app)) == [] and not run.edits.entries
    labelled(app.button, "Teach with these tags").click()
    draw(app)
    assert posmi.tag(run, [["the", "dog"]]) == [[("the", "art"), ("dog", "n")]]
    assert labelled(draw(app).button, "Teach the run these classes").disabled
