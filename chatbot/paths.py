"""Where the shipped files, the user's data and the converted models live."""

import os
from pathlib import Path

import platformdirs

APP_NAME = "friends-chatbot"

_PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package; a checkout keeps them beside it.
_ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent
PERSONALITIES = _ASSETS / "personalities"
VOCAB = _ASSETS / "vocab"
CHECKPOINTS = _ASSETS / "checkpoints"


def home() -> Path:
    """The folder of the user's history and own personas."""
    return Path(os.environ.get("CHATBOT_HOME") or platformdirs.user_data_dir(APP_NAME)).expanduser()


def cache() -> Path:
    """The folder of converted models, which can always be made again."""
    return Path(os.environ.get("CHATBOT_CACHE") or platformdirs.user_cache_dir(APP_NAME)).expanduser()
