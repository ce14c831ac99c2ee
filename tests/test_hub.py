import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


@pytest.fixture
def broken_hub():
    """The environment for a hub that refuses everything, and the paths that it was asked for."""
    asked = []

    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(403)

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {**os.environ, "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}"}, asked
        server.shutdown()


def reply(model, environment):
    command = [sys.executable, "-m", "chatbot", "reply", "-", "--model", model]
    line = '{"persona": "Ross", "messages": ["你好"]}'
    return subprocess.run(command, input=line, env=environment, capture_output=True, encoding="utf-8")


def test_a_failed_download_is_one_sentence(broken_hub, small_model, tmp_path):
    environment, _ = broken_hub
    result = reply(small_model, environment | {"HF_HUB_CACHE": str(tmp_path), "CHATBOT_CACHE": str(tmp_path)})
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith(f"Could not download {small_model}")
    assert "Traceback" not in result.stderr


def test_a_later_start_asks_the_hub_for_nothing(bot, broken_hub, small_model, home):
    environment, asked = broken_hub
    result = reply(small_model, environment)
    assert '"language": "zh"' in result.stdout
    assert (result.returncode, result.stderr, asked) == (0, "", [])
    assert not home.exists()
