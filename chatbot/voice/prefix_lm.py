"""XLM-RoBERTa as a prefix language model between English and Chinese.

The source attends both ways and the target leftwards. Each target piece is predicted from an
extra <mask> at its position, which keeps the pretrained masked-word head useful.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModelForMaskedLM, AutoTokenizer

from chatbot import hub, weights
from chatbot.text import Language
from chatbot.voice.gate import Gate
from chatbot.voice.steering import UNSTEERED, EmotionVectors

BACKBONE = "FacebookAI/xlm-roberta-base"
RANK = 64
TAGS: dict[Language, str] = {"en": "▁English", "zh": "中文"}


class Example(NamedTuple):
    prefix: list[int]
    target: list[int]  # with its end mark
    expression: int = UNSTEERED


class PrefixLM(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        folder = hub.fetch(BACKBONE)
        self.tokenizer = AutoTokenizer.from_pretrained(folder, split_special_tokens=True)
        # On a CPU, plain attention trains faster than the fused kernel at these lengths.
        model = AutoModelForMaskedLM.from_pretrained(
            folder, attn_implementation="eager", hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        )
        weights.add_lora(model, RANK)
        self.body, self.head = model.roberta, model.lm_head
        self.head.dense.requires_grad_(True)
        self.head.decoder.bias.requires_grad_(True)
        self.steer, self.gate = EmotionVectors(model.config.hidden_size), Gate(model.config.hidden_size)

    def pieces(self, texts: list[str]) -> list[list[int]]:
        return self.tokenizer(texts, add_special_tokens=False).input_ids

    def prefix(self, source: list[int], target: Language) -> list[int]:
        tag = self.tokenizer.convert_tokens_to_ids(TAGS[target])
        return [self.tokenizer.bos_token_id, *source, self.tokenizer.eos_token_id, tag]

    def forward(
        self, ids: Tensor, positions: Tensor, visible: Tensor, expressions: Tensor, cache: Any = None
    ) -> Tensor:
        """ids, positions (batch, new), visible (batch, new, all), expressions (batch) -> hidden (batch, new, width)."""
        codes = torch.where(ids == self.tokenizer.mask_token_id, expressions[:, None], UNSTEERED)
        words = self.steer(self.body.embeddings.word_embeddings(ids), codes)
        mask = torch.where(visible[:, None], 0.0, -1e4)
        # RoBERTa numbers its positions from 2.
        return self.body(None, mask, position_ids=positions + 2, inputs_embeds=words, cache=cache).last_hidden_state

    def output_layer(self, vocabulary: Tensor) -> tuple[Tensor, Tensor]:
        """The head's weight and bias for a few thousand pieces, of the 250,000 in all languages."""
        return self.head.decoder.weight.index_select(0, vocabulary), self.head.decoder.bias[vocabulary]

    def logits(self, hidden: Tensor, output_layer: tuple[Tensor, Tensor]) -> Tensor:
        features = self.head.layer_norm(nn.functional.gelu(self.head.dense(hidden)))
        return nn.functional.linear(features, *output_layer).float()

    def teacher_forced(self, examples: list[Example]) -> Tensor:
        """The hidden state that predicts each target piece: (pieces, width)."""
        device = self.body.device
        ids, positions, visible, queries = (part.to(device) for part in pack(examples, self.tokenizer.mask_token_id))
        return self(ids, positions, visible, ids.new_tensor([example.expression for example in examples]))[queries]


def pack(examples: list[Example], mask: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Lay out examples for teacher forcing: ids, positions, visible, and where the masks are."""
    source, written, query, padding = range(4)
    rows = []
    for prefix, target, _ in examples:
        row = [(token, position, source) for position, token in enumerate(prefix)]
        row += [(token, position, written) for position, token in enumerate(target[:-1], len(prefix))]
        row += [(mask, position, query) for position, _ in enumerate(target, len(prefix))]
        rows.append(row)
    length = max(map(len, rows))
    ids, positions, roles = torch.tensor([row + [(mask, 0, padding)] * (length - len(row)) for row in rows]).unbind(-1)
    earlier = (roles == written)[:, None] & (positions[:, None] < positions[:, :, None])
    visible = (roles == source)[:, None] | earlier | torch.eye(length, dtype=torch.bool)
    return ids, positions, visible, roles == query
