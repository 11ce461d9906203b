"""Serving the studio: to this computer only unless told otherwise, and with no call to any other."""

import ipaddress
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from motionupg.apps.studio.workbench import Workbench

MAX_TABS = 100


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@contextmanager
def serving(bench: Workbench, host: str = "127.0.0.1", port: int | None = None) -> Iterator[str]:
    """Yield the studio's address. Uploads and downloads lie in one temporary folder, which is removed at the end."""
    with tempfile.TemporaryDirectory(prefix="motionupg-studio-") as temporary, _gradio_confined_to(temporary):
        # Gradio reads some of its settings as it is imported.
        from starlette.middleware import Middleware
        from starlette.middleware.trustedhost import TrustedHostMiddleware

        from motionupg.apps.studio.layout import Layout
        from motionupg.apps.studio.looks import CSS, THEME

        page = Layout(bench, Path(temporary).resolve()).page
        host = f"[{host}]" if ":" in host and not host.startswith("[") else host
        # A web site could otherwise reach a loopback server, by pointing a name of its own at 127.0.0.1.
        names = [host, "localhost", "127.0.0.1"] if is_loopback(host) else ["*"]
        try:
            _, address, _ = page.launch(
                server_name=host,
                server_port=port,
                app_kwargs={"middleware": [Middleware(TrustedHostMiddleware, allowed_hosts=names)]},
                share=False,
                ssr_mode=False,
                run_history=False,
                enable_monitoring=False,
                footer_links=[],
                state_session_capacity=MAX_TABS,
                theme=THEME,
                css=CSS,
                quiet=True,
                prevent_thread_lock=True,
            )
        except OSError:
            where = host if port is None else f"{host}:{port}"
            raise ValueError(f"cannot listen on {where}: the port is taken, or that is not this computer") from None
        try:
            yield address
        finally:
            page.close(verbose=False)


@contextmanager
def _gradio_confined_to(folder: str) -> Iterator[None]:
    """Settings meant for other Gradio apps could publish this one, or let it serve other folders."""
    theirs = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("GRADIO_")}
    ours = {"GRADIO_TEMP_DIR": folder, "GRADIO_ANALYTICS_ENABLED": "False"}
    os.environ.update(ours)
    try:
        yield
    finally:
        for name in ours:
            del os.environ[name]
        os.environ.update(theirs)
