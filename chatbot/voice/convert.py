"""Converts a Hugging Face chat model to a stateful 8-bit OpenVINO model.

It runs in a process of its own, `python -m chatbot.voice.convert SOURCE TARGET [ADAPTER]`, so that its
memory is returned before chatting starts.
"""

import logging
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path

import nncf
import numpy as np
import openvino as ov
import openvino.opset13 as ops
import torch
from openvino.frontend.pytorch import patch_model
from torch import Tensor, nn

from chatbot import weights
from chatbot.voice.adapter import Adapted, ChatModel


@dataclass
class FlatCache:
    """Each layer's keys, then its values. OpenVINO fuses the concatenation with attention."""

    tensors: list[Tensor]

    def update(self, keys: Tensor, values: Tensor, layer: int, *_: object, **__: object) -> list[Tensor]:
        for index, new in enumerate((keys, values), 2 * layer):
            self.tensors[index] = torch.cat([self.tensors[index], new], dim=2)
        return self.tensors[2 * layer : 2 * layer + 2]


class Traceable(nn.Module):
    """A forward pass over flat tensors. The caller supplies the mask, so the cache can hold a tree."""

    def __init__(self, model: ChatModel) -> None:
        super().__init__()
        self.body = model

    def forward(
        self, ids: Tensor, mask: Tensor, positions: Tensor, wanted: Tensor, *past: Tensor
    ) -> tuple[Tensor, ...]:
        cache = FlatCache(list(past))
        hidden = self.body(ids, mask, positions, cache).index_select(1, wanted)
        return self.body.model.lm_head(hidden), hidden, *cache.tensors


def merged(source: Path, adapter: Path | None) -> ChatModel:
    if adapter is None:
        return ChatModel(source)
    adapted = Adapted(source)
    weights.restore(adapted, adapter)
    return adapted


def trace(model: ChatModel) -> ov.Model:
    patch_model.__make_16bit_traceable(model.model)
    config = model.model.config
    heads, size = config.num_key_value_heads, config.head_dim
    past = [torch.zeros(1, heads, 3, size) for _ in range(2 * config.num_hidden_layers)]
    example = (torch.tensor([[5, 6]]), torch.zeros(1, 1, 2, 5), torch.tensor([[3, 4]]), torch.tensor([0, 1]), *past)
    shapes = [[-1, -1], [-1, 1, -1, -1], [-1, -1], [-1]] + [[-1, heads, -1, size]] * len(past)
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        return ov.convert_model(Traceable(model), example_input=example, input=[ov.PartialShape(s) for s in shapes])


def stateful(model: ov.Model) -> ov.Model:
    """Keep the keys and values inside the model, in the shape that the CPU plugin fuses with attention."""
    inputs, pasts = model.get_parameters()[:4], model.get_parameters()[4:]
    outputs, presents = model.get_results()[:2], model.get_results()[2:]
    beams = ops.parameter([-1], np.int32)
    sinks = []
    for index, (past, present) in enumerate(zip(pasts, presents, strict=True)):
        shape = past.get_partial_shape()
        info = ov.op.util.VariableInfo()
        info.data_shape, info.data_type, info.variable_id = shape, ov.Type.f32, f"past{index}"
        variable = ov.op.util.Variable(info)
        empty = np.array([shape[1].get_length(), 0, shape[3].get_length()])
        initial = ops.broadcast(np.float32(0), ops.concat([ops.shape_of(beams), ops.constant(empty)], 0))
        past.output(0).replace(ops.gather(ops.read_value(initial, variable), beams, 0).output(0))
        sinks.append(ops.assign(present.input_value(0).get_node(), variable))
    return ov.Model(outputs, sinks, [*inputs, beams])


def convert(source: Path, target: Path, adapter: Path | None = None) -> None:
    nncf.set_log_level(logging.WARNING)
    # Four bits cost SmolLM2 twenty times as much accuracy as eight, and were no faster.
    model = nncf.compress_weights(stateful(trace(merged(source, adapter))), mode=nncf.CompressWeightsMode.INT8_ASYM)
    ov.save_model(model, target, compress_to_fp16=False)


if __name__ == "__main__":
    try:
        convert(*map(Path, sys.argv[1:]))
    except (KeyboardInterrupt, Exception) as error:  # the parent tells the user what to do
        sys.exit(repr(error)[:300])
