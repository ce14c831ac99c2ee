"""The Chinese decoder. It glosses the user's message for the chat model, and says the draft in Chinese."""

import re
import textwrap
from pathlib import Path

import torch
from torch import Tensor
from transformers import DynamicCache

from chatbot import paths, precision, weights
from chatbot.text import HAN, LANGUAGES, Language, clipped, full_width, sentences, simplified
from chatbot.voice.prefix_lm import PrefixLM
from chatbot.voice.search import Tokens, most_probable, search
from chatbot.voice.tree import ROOT, TokenTree

BEAMS = 4
GLOSS_CHARACTERS = 100
SENTENCE_CHARACTERS = 40  # of Chinese: about the longest that the decoder was trained on
# What may be copied from the source: any Latin word into English, but only names and numbers into Chinese.
COPYABLE = {"en": re.compile(r"[A-Za-z0-9]+"), "zh": re.compile(r"(?<=[a-z,] )[a-z]?[A-Z][A-Za-z]+|[0-9]+")}


def short_sentences(chinese: str) -> list[str]:
    """Sentences, with the long ones divided between clauses."""
    parts = []
    for sentence in sentences(chinese):
        clauses = re.sub(r"(?<=[，,；;、])", " ", sentence) if len(sentence) > SENTENCE_CHARACTERS else sentence
        parts += textwrap.wrap(clauses, SENTENCE_CHARACTERS)
    return parts


class ChineseDecoder:
    def __init__(self, checkpoints: Path = paths.CHECKPOINTS) -> None:
        self._model = PrefixLM()
        saved = weights.restore(self._model, checkpoints / "chinese.safetensors")
        precision.halve_frozen_layers(self._model.body)
        precision.halve_frozen_layers(self._model.head.dense)
        self._vocabularies = {code: self._writable(saved[f"vocabulary.{code}"].tolist(), code) for code in LANGUAGES}

    def gloss(self, message: str) -> str:
        parts = short_sentences(simplified(clipped(message, GLOSS_CHARACTERS)))
        return " ".join(self.translate(part, "en") if HAN.search(part) else part for part in dict.fromkeys(parts))

    def say(self, draft: str) -> str:
        return "".join(self.translate(sentence, "zh") for sentence in sentences(draft))

    @torch.no_grad()
    def translate(self, sentence: str, target: Language) -> str:
        model, tokenizer = self._model, self._model.tokenizer
        source, *copyable = model.pieces([sentence, *COPYABLE[target].findall(sentence)])
        pieces = sorted(self._vocabularies[target].union(*copyable))
        weight, bias = model.output_layer(torch.tensor(pieces))
        output_layer = weight.to(model.head.dense.weight.dtype), bias
        prefix = model.prefix(source, target)
        tree, cache = TokenTree(), DynamicCache()
        slots: dict[Tokens, int] = {(): tree.extend(ROOT, prefix)}

        def step(prefixes: list[Tokens]) -> Tensor:
            start = cache.get_seq_length()
            slots.update({each: tree.add(slots[each[:-1]], pieces[each[-1]]) for each in prefixes if each})
            for each in prefixes:
                tree.add(slots[each], tokenizer.mask_token_id)
            visible = torch.from_numpy(tree.visible(start))
            visible[:, : len(prefix)] = True
            hidden = model(
                torch.tensor([tree.tokens[start:]]), torch.tensor([tree.depths(start)]), visible[None], cache
            )
            return model.logits(hidden[0, -len(prefixes) :], output_layer).log_softmax(-1)

        def finished(tokens: Tokens) -> bool:
            return pieces[tokens[-1]] == tokenizer.eos_token_id

        with precision.fast_arithmetic():
            found = search(step, most_probable, finished, BEAMS, limit=2 * len(source) + 6)
        best = max(found, key=lambda beam: (finished(beam.tokens), beam.fluency))
        text = tokenizer.decode([pieces[token] for token in best.tokens], skip_special_tokens=True).strip()
        return full_width(text) if target == "zh" else text

    def _writable(self, pieces: list[int], language: Language) -> set[int]:
        """Of the pieces seen in training, those in the language's own script."""
        tokenizer, foreign = self._model.tokenizer, HAN if language == "en" else re.compile("[A-Za-z]")
        spelled = zip(pieces, tokenizer.convert_ids_to_tokens(pieces), strict=True)
        return {piece for piece, text in spelled if not foreign.search(text)} - {tokenizer.unk_token_id} | {
            tokenizer.eos_token_id
        }
