"""Keeps a slow browser from going blank after `st.switch_page`.

Until the browser hears of the switch, its timers go on asking for fragments of the page that it
shows. Streamlit 1.69 answers each as a return to that page, on which the browser clears everything.
No public hook comes before that answer, so this wraps the method that takes the requests.
"""

from contextlib import suppress

from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.app_session import AppSession

_request_rerun = AppSession.request_rerun


def _unless_late(self: AppSession, client_state: ClientState | None) -> None:
    with suppress(AttributeError):  # a later Streamlit may keep the page elsewhere
        page = self._pages_manager.current_page_script_hash
        if client_state and client_state.fragment_id and client_state.page_script_hash != page:
            return
    _request_rerun(self, client_state)


def ignore_late_timers() -> None:
    AppSession.request_rerun = _unless_late  # type: ignore[method-assign]
