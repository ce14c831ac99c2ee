"""The Chinese decoder. It glosses the user's message for the chat model, and says the draft in Chinese."""

import re
import textwrap
from pathlib import Path

import torch
from torch import Tensor
from transformers import DynamicCache

from chatbot import paths, weights
from chatbot.text import HAN, LANGUAGES, Language, clipped, full_width, sentences, simplified
from chatbot.voice.prefix_lm import PrefixLM
from chatbot.voice.search import Tokens, most_probable, search
from chatbot.voice.tree import ROOT, TokenTree

BEAMS = 3
GLOSS_CHARACTERS = 100
SENTENCE_CHARACTERS = 40  # of Chinese: about the longest that the decoder was trained on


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
        self._vocabularies = {language: saved[f"vocabulary.{language}"] for language in LANGUAGES}

    def gloss(self, message: str) -> str:
        parts = short_sentences(simplified(clipped(message, GLOSS_CHARACTERS)))
        return " ".join(self.translate(part, "en") if HAN.search(part) else part for part in dict.fromkeys(parts))

    def say(self, draft: str) -> str:
        return "".join(self.translate(sentence, "zh") for sentence in sentences(draft))

    @torch.no_grad()
    def translate(self, sentence: str, target: Language) -> str:
        model, tokenizer = self._model, self._model.tokenizer
        [source] = model.pieces([sentence])
        # Names and numbers are copied, so the source's own Latin pieces can be written too.
        copyable = [piece for piece in source if tokenizer.decode(piece).isascii() and piece != tokenizer.unk_token_id]
        vocabulary = torch.cat([self._vocabularies[target], torch.tensor(copyable, dtype=torch.long)]).unique()
        pieces, output_layer = vocabulary.tolist(), model.output_layer(vocabulary)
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

        found = search(step, most_probable, finished, BEAMS, limit=2 * len(source) + 6)
        best = max(found, key=lambda hypothesis: (finished(hypothesis.tokens), hypothesis.fluency))
        text = tokenizer.decode([pieces[token] for token in best.tokens], skip_special_tokens=True).strip()
        return full_width(text) if target == "zh" else text
