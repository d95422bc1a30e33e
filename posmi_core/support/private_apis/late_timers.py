"""Keeps a slow browser from going blank after `st.switch_page`.

Until the browser learns of the switch, its timers go on asking for fragments of the page that it
shows. Streamlit 1.69 answers each as a return to that page, on which the browser clears everything.
No public hook comes before that answer, so this wraps the method that takes the requests.
"""

import inspect
import logging
import sys
from contextlib import suppress
from functools import cache
from typing import Any


def _session_class() -> Any:
    """That of the Streamlit which runs the app, if it is still as the wrapper expects."""
    with suppress(KeyError, AttributeError):
        found = sys.modules["streamlit.runtime.app_session"].AppSession
        takes_state = list(inspect.signature(found.request_rerun).parameters)[1:] == [
            "client_state"
        ]
        if takes_state and "_pages_manager" in found.__init__.__code__.co_names:
            return found
    return None


@cache
def ignore_late_timers() -> bool:
    """Make the server ignore timers of a page that was left. Returns whether that was possible."""
    if not (session := _session_class()):
        logging.getLogger("posmi").warning(
            "This Streamlit differs from 1.69. If a page goes blank in a slow browser, reload it."
        )
        return False
    request_rerun = session.request_rerun

    def unless_late(self: Any, client_state: Any) -> None:
        with suppress(AttributeError):
            page = self._pages_manager.current_page_script_hash
            if client_state and client_state.fragment_id and client_state.page_script_hash != page:
                return
        request_rerun(self, client_state)

    session.request_rerun = unless_late
    return True
