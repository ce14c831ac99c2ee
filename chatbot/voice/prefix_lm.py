"""XLM-RoBERTa as a prefix language model between English and Chinese.

The source attends both ways and the target leftwards. Each target piece is predicted from an
extra <mask> at its position, which keeps the pretrained masked-word head useful.
"""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForMaskedLM, AutoTokenizer

from chatbot import hub, weights
from chatbot.text import Language

BACKBONE = "FacebookAI/xlm-roberta-base"
RANK = 64
TAGS: dict[Language, str] = {"en": "▁English", "zh": "中文"}

Example = tuple[list[int], list[int]]  # the prefix, and the target with its end mark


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

    def pieces(self, texts: list[str]) -> list[list[int]]:
        return self.tokenizer(texts, add_special_tokens=False).input_ids

    def prefix(self, source: list[int], target: Language) -> list[int]:
        tag = self.tokenizer.convert_tokens_to_ids(TAGS[target])
        return [self.tokenizer.bos_token_id, *source, self.tokenizer.eos_token_id, tag]

    def forward(self, ids: Tensor, positions: Tensor, visible: Tensor, cache: Any = None) -> Tensor:
        """ids and positions (batch, new), visible (batch, new, all) -> hidden (batch, new, width)."""
        mask = torch.where(visible[:, None], 0.0, -1e4)
        # RoBERTa numbers its positions from 2.
        return self.body(ids, mask, position_ids=positions + 2, cache=cache).last_hidden_state

    def output_layer(self, vocabulary: Tensor) -> tuple[Tensor, Tensor]:
        """The head's weight and bias for a few thousand pieces, of the 250,000 in all languages."""
        return self.head.decoder.weight.index_select(0, vocabulary), self.head.decoder.bias[vocabulary]

    def logits(self, hidden: Tensor, output_layer: tuple[Tensor, Tensor]) -> Tensor:
        features = self.head.layer_norm(nn.functional.gelu(self.head.dense(hidden)))
        return nn.functional.linear(features, *output_layer).float()

    def surprisals(self, examples: list[Example], vocabulary: Tensor) -> Tensor:
        """The negative log-probability of every target piece, within a sorted vocabulary that holds them all."""
        ids, positions, visible, queries = (
            part.to(vocabulary.device) for part in pack(examples, self.tokenizer.mask_token_id)
        )
        targets = vocabulary.new_tensor([piece for _, target in examples for piece in target])
        logits = self.logits(self(ids, positions, visible)[queries], self.output_layer(vocabulary))
        return nn.functional.cross_entropy(logits, torch.searchsorted(vocabulary, targets), reduction="none")


def pack(examples: list[Example], mask: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Lay out (prefix, target) pairs for teacher forcing: ids, positions, visible, and where the masks are."""
    source, written, query, padding = range(4)
    rows = []
    for prefix, target in examples:
        row = [(token, position, source) for position, token in enumerate(prefix)]
        row += [(token, position, written) for position, token in enumerate(target[:-1], len(prefix))]
        row += [(mask, position, query) for position, _ in enumerate(target, len(prefix))]
        rows.append(row)
    length = max(map(len, rows))
    ids, positions, roles = torch.tensor([row + [(mask, 0, padding)] * (length - len(row)) for row in rows]).unbind(-1)
    earlier = (roles == written)[:, None] & (positions[:, None] < positions[:, :, None])
    visible = (roles == source)[:, None] | earlier | torch.eye(length, dtype=torch.bool)
    return ids, positions, visible, roles == query
