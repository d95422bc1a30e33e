"""The command that starts the app."""

import os
import subprocess
import sys
from typing import Annotated

from typer import Option


def app(
    port: Annotated[int | None, Option(min=1, max=65535, help="By default 8501 or above.")] = None,
    browser: Annotated[bool, Option(help="Open the app in a browser.")] = True,
) -> None:
    """Start the app."""
    from posmi_core.store.layout import PACKAGE_PARENT, in_checkout

    script = PACKAGE_PARENT / ("app.py" if in_checkout() else "posmi_core/app/app.py")
    flags = [f"--server.port={port}"] if port else []
    if not browser:
        flags.append("--server.headless=true")
    command = [sys.executable, "-m", "streamlit", "run", str(script), *flags]
    if os.name == "nt":  # which cannot replace a process
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)
