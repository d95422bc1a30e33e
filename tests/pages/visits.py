"""Visiting a page without a browser."""

from streamlit.testing.v1 import AppTest

from tests.helpers import ROOT


def visit(page, **query):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60)
    app.switch_page(f"pages/{page}.py")
    app.query_params.clear()
    app.query_params.update(query)
    return app.run()


def errors(app):
    assert not app.exception
    return shown(app.error)


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def shown(elements):
    """The text of some elements, as it reads."""
    return [one.value.replace("\\", "").replace("\N{WORD JOINER}", "") for one in elements]


def html(app):
    """All the HTML that the page has drawn, but for its styles."""
    return " ".join(one.proto.body for one in app.get("html") if "<style" not in one.proto.body)


def press(app, label):
    return labelled(app.button, label).click().run()


def keyed(widgets, start):
    return next(widget for widget in widgets if (widget.key or "").startswith(start))


def request_of(app):
    """What a browser would send now, as a function that sends it: later, or more than once."""
    states = app._tree.get_widget_states()
    for state in list(states.widgets):
        if state.HasField("trigger_value") and not state.trigger_value:  # which no browser sends
            states.widgets.remove(state)
    return lambda: app._run(states)
