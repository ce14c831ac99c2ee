"""Fetches pretrained models once, and finds them without a network after that."""

import sys
from pathlib import Path

import transformers
from huggingface_hub import snapshot_download
from huggingface_hub.utils import enable_progress_bars

from chatbot import paths
from chatbot.errors import ChatbotError

FILES = ["*.json", "*.safetensors", "*.model", "*.jinja", "merges.txt"]

# Loading is quick and needs no bar. This switch also turns off the hub's, which downloads do need.
transformers.logging.disable_progress_bar()
enable_progress_bars()


def slug(model: str) -> str:
    return model.replace("/", "--")


def _has_weights(folder: Path) -> bool:
    return any(file.exists() for file in folder.glob("*.safetensors"))  # they are links, which can dangle


def fetch(model: str) -> Path:
    """The local folder of a Hugging Face model, downloaded with progress if it is not there whole."""
    # The hub's cache cannot tell offline whether a download finished, so a receipt says so.
    receipt = paths.cache() / "downloads" / slug(model)
    if receipt.exists():
        folder = Path(receipt.read_text(encoding="utf-8"))
        if _has_weights(folder):
            return folder
    print(f"Downloading {model}. This happens once.", file=sys.stderr)
    try:
        folder = Path(snapshot_download(model, allow_patterns=FILES, ignore_patterns="*/*"))
        if not _has_weights(folder):
            raise FileNotFoundError("its weights are missing")
    except Exception as error:  # the hub raises its own errors, its HTTP client's and the disk's
        raise ChatbotError(
            f"Could not download {model} ({type(error).__name__}); "
            "check your connection and free disk space, then start again."
        ) from error
    receipt.parent.mkdir(parents=True, exist_ok=True)
    receipt.write_text(str(folder), encoding="utf-8")
    return folder
