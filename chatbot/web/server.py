"""Serves the page on this machine only."""

import socket
from collections.abc import Awaitable, Callable
from pathlib import Path

import gradio as gr
import uvicorn
from fastapi import FastAPI, Request, Response
from starlette.middleware.trustedhost import TrustedHostMiddleware

from chatbot.chats import Chats
from chatbot.errors import ChatbotError
from chatbot.web import page

HOST = "127.0.0.1"
# Nothing loads from another site, and no other site frames the page.
CONTENT_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'"


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise ChatbotError(f"Port {port} is in use or not allowed; choose another with --port.") from error


async def _guarded(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
    if request.headers.get("origin", "") not in ("", f"http://{request.headers.get('host')}"):
        return Response("Other sites may not use this page.", status_code=403)
    response = await call_next(request)
    response.headers["Content-Security-Policy"] = CONTENT_POLICY
    return response


def application(chats: Chats) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.middleware("http")(_guarded)
    # A site that points its own name at 127.0.0.1 could otherwise read the history.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"])
    return gr.mount_gradio_app(
        app,
        page.build(chats),
        "/",
        theme=gr.themes.Soft(primary_hue="violet", font=["system-ui", "sans-serif"], font_mono=["monospace"]),
        css_paths=Path(__file__).with_name("style.css"),
        footer_links=[],
        show_error=False,
        enable_monitoring=False,
        run_history=False,
        ssr_mode=False,
        max_file_size=1,  # the page takes no uploads
    )


def serve(chats: Chats, listener: socket.socket) -> None:
    config = uvicorn.Config(application(chats), log_level="warning", timeout_graceful_shutdown=2)
    print(f"Ready: open http://{HOST}:{listener.getsockname()[1]} in your browser.", flush=True)
    uvicorn.Server(config).run([listener])
