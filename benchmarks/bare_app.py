"""The least that Streamlit can do: two pages, each with a heading and one small chart."""

from functools import partial

import streamlit as st


def draw(title: str) -> None:
    st.title(title)
    st.plotly_chart({"data": [{"x": [1, 2, 3], "y": [2, 1, 3]}]}, key=title)


titles = ("Bare", "Other")
st.navigation(
    [st.Page(partial(draw, title), title=title, url_path=title) for title in titles]
).run()
