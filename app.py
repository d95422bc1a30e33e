"""posmi's entry point: `streamlit run app.py`."""

from pages.widgets.navigation import navigate

navigate().run()
