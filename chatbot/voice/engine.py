"""Runs a chat model on OpenVINO, and keeps what it has read from one turn to the next."""

import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import openvino as ov
import torch
from filelock import FileLock
from torch import Tensor

from chatbot import hub, paths
from chatbot.errors import ChatbotError
from chatbot.voice.tree import ROOT, TokenTree

FORMAT = 3  # raised whenever convert.py's output changes
# Only in f32 does OpenVINO multiply in 8-bit integers, which is faster than its default of bf16.
SETTINGS = {"INFERENCE_PRECISION_HINT": "f32", "DYNAMIC_QUANTIZATION_GROUP_SIZE": 32, "KV_CACHE_PRECISION": "f16"}
STALE_LIMIT = 192  # discarded candidates slow attention down, so past this many tokens they are dropped


def converted(model: str, adapter: Path | None) -> Path:
    """The converted model's file. Its folder appears only when whole, so an interruption leaves nothing to trust."""
    revision = zlib.crc32(adapter.read_bytes()) if adapter else 0
    folder = paths.cache() / "models" / f"{hub.slug(model)}-v{FORMAT}-{revision:08x}"
    if not folder.exists():
        source = hub.fetch(model)
        partial = folder.with_name(f"{folder.name}.partial")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                if partial.exists():
                    print(f"The last conversion of {model} was interrupted, so it starts again.", file=sys.stderr)
                _convert(model, source, adapter, partial)
                partial.rename(folder)
    return folder / "model.xml"


def _convert(model: str, source: Path, adapter: Path | None, folder: Path) -> None:
    print(f"Converting {model} for your CPU. This happens once, and takes a minute or two.", file=sys.stderr)
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "chatbot.voice.convert", str(source), str(folder / "model.xml")]
    command += [str(adapter)] if adapter else []
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
        shutil.rmtree(folder)
        raise ChatbotError(
            f"Converting {model} did not finish; free 6 GB of memory and 2 GB of disk, then start again."
        )


class Engine:
    """Not thread-safe: it holds one cache."""

    def __init__(self, model: str, adapter: Path | None = None) -> None:
        file = converted(model, adapter)
        try:
            compiled = ov.Core().compile_model(file, "CPU", SETTINGS)
        except RuntimeError as error:
            raise ChatbotError(
                f"The converted model cannot be loaded; delete {file.parent} and start again."
            ) from error
        self._request = compiled.create_infer_request()
        self.vocabulary_size = compiled.output(0).get_partial_shape()[2].get_length()
        self._tree = TokenTree()
        self._computed = 0

    def forget(self) -> None:
        self._request.reset_state()
        self._tree, self._computed = TokenTree(), 0

    def read(self, prompt: list[int]) -> int:
        """Queue the part of a prompt that is not cached, and return the slot of its last token."""
        known = self._tree.match(prompt[:-1])  # the last token is read again, for its logits
        if len(self._tree) - len(known) > STALE_LIMIT:
            known = self._keep(known)
        return self._tree.extend(known[-1] if known else ROOT, prompt[len(known) :])

    def add(self, parent: int, token: int) -> int:
        """Queue one token after a slot."""
        return self._tree.add(parent, token)

    def run(self, slots: list[int]) -> tuple[Tensor, Tensor]:
        """Compute the queued tokens. Returns the logits and hidden states at `slots`, which are among them."""
        start = self._computed
        try:
            outputs = self._request.infer(
                [
                    np.array([self._tree.tokens[start:]]),
                    np.where(self._tree.visible(start), np.float32(0), np.float32(-1e4))[None, None],
                    np.array([self._tree.depths(start)]),
                    np.array(slots) - start,
                    np.zeros(1, np.int32),
                ]
            )
        except BaseException:
            self.forget()  # the tree and the cache may no longer agree
            raise
        self._computed = len(self._tree)
        return torch.from_numpy(outputs[0][0]), torch.from_numpy(outputs[1][0])

    def _keep(self, path: list[int]) -> list[int]:
        """Shrink the cache to one path, and return its new slots."""
        path = [slot for slot in path if slot < self._computed]
        tokens = [self._tree.tokens[slot] for slot in path]
        if not path:
            self.forget()
            return []
        for state in self._request.query_state():
            state.state = ov.Tensor(state.state.data.take(path, axis=2))
        self._tree, self._computed = TokenTree(), len(path)
        self._tree.extend(ROOT, tokens)
        return list(range(len(path)))
