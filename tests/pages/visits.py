"""Visiting a page without a browser."""

from streamlit.testing.v1 import AppTest

from tests.support import ROOT


def visit(page, **query):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60)
    app.switch_page(f"pages/{page}.py")
    app.query_params.clear()
    app.query_params.update(query)
    return app.run()


def errors(app):
    assert not app.exception
    return [error.value.replace("\\", "").replace("\N{WORD JOINER}", "") for error in app.error]


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)
