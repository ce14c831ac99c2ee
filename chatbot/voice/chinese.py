"""The Chinese decoder. It glosses the user's message for the chat model, and says the draft in Chinese."""

import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache

from chatbot import paths, precision, weights
from chatbot.affect.space import Expression
from chatbot.message import UNSURE
from chatbot.persona import USER
from chatbot.text import HAN, LANGUAGES, Language, clipped, full_width, language_of, other, sentences, simplified
from chatbot.voice import steering
from chatbot.voice.brief import Brief, Candidate
from chatbot.voice.gate import csvocab, emotion_tokens, unspent
from chatbot.voice.glossary import Glossary, Match, faithfulness
from chatbot.voice.prefix_lm import PrefixLM
from chatbot.voice.search import Tokens, most_probable, search
from chatbot.voice.settings import DEFAULT, Settings
from chatbot.voice.tree import ROOT, TokenTree

BEAMS = 5
FAITHFULNESS_WEIGHT = 0.5
SURE_GLOSS = 0.5  # below this merit, four glosses in five have lost the meaning
GLOSS_CHARACTERS = 100
SENTENCE_CHARACTERS = 40  # of Chinese: about the longest that the decoder was trained on
ECHOED_MESSAGES = 6  # a reply names things as the user did in these
STAND_INS = (("Tom", "汤姆"), ("Jack", "杰克"), ("Mary", "玛丽"))
_NAME = re.compile(r"(?<![A-Za-z])[A-Z][a-z]+(?![A-Za-z])")
_DROPPED_G = re.compile(r"(?<=[a-z]{2})in'(?![a-z])")  # Joey's, which hides a word from the glossary
_LATIN = re.compile("[A-Za-z]+")


def short_sentences(chinese: str) -> list[str]:
    """Sentences, with the long ones divided between clauses."""
    parts = []
    for sentence in sentences(chinese):
        clauses = re.sub(r"(?<=[，,；;、])", " ", sentence) if len(sentence) > SENTENCE_CHARACTERS else sentence
        parts += textwrap.wrap(clauses, SENTENCE_CHARACTERS)
    return parts


def chinese_emotion_tokens(tokenizer: Any, vocab: Path) -> Tensor:
    """Only the words that are one piece: a first piece such as 不可 begins too many others."""
    pieces = tokenizer.get_vocab()
    return emotion_tokens(csvocab(vocab, "zh"), lambda word: [pieces[word]] if word in pieces else [], len(pieces))


class ChineseDecoder:
    def __init__(self, checkpoints: Path = paths.CHECKPOINTS) -> None:
        self._model = PrefixLM()
        saved = weights.restore(self._model, checkpoints / "chinese.safetensors")
        precision.halve_frozen_layers(self._model.body)
        precision.halve_frozen_layers(self._model.head.dense)
        self._vocabularies = {code: self._writable(saved[f"vocabulary.{code}"].tolist(), code) for code in LANGUAGES}
        self._glossaries = {code: Glossary(code) for code in LANGUAGES}
        self._members = chinese_emotion_tokens(self._model.tokenizer, paths.VOCAB)

    def gloss(self, message: str) -> str:
        parts = dict.fromkeys(short_sentences(simplified(clipped(message, GLOSS_CHARACTERS))))
        read = [self.translate(part, "en")[0] if HAN.search(part) else Candidate(part, 1.0) for part in parts]
        return " ".join(part.text for part in read) + UNSURE * any(part.merit < SURE_GLOSS for part in read)

    def say(self, draft: str, brief: Brief) -> list[Candidate]:
        """Ways to say a draft. The first joins each sentence's best translation, the next their second best."""
        recent = [message.text for message in brief.conversation[-ECHOED_MESSAGES:] if message.speaker == USER]
        heard = simplified(" ".join(clipped(text, GLOSS_CHARACTERS) for text in recent if language_of(text) == "zh"))
        # The decoder cannot spell a name that the user wrote in Latin letters, so it is given one that it knows.
        names = [name for name in dict.fromkeys(_NAME.findall(heard)) if name in draft]
        free = [(english, chinese) for english, chinese in STAND_INS if english not in draft]
        stand_ins = [(name, *stand_in) for name, stand_in in zip(names, free, strict=False)]
        for name, english, _ in stand_ins:
            draft = re.sub(rf"\b{name}\b", english, draft)

        def restored(text: str) -> str:
            for name, _, chinese in stand_ins:
                text = text.replace(chinese, name)
            return text

        parts, own_words = sentences(_DROPPED_G.sub("ing", draft)), list(self._glossaries["zh"].matches(heard))
        columns = [self.translate(part, "zh", own_words, brief.expression, brief.settings) for part in parts]
        return [
            Candidate(
                restored("".join(part.text for part in row)),
                min(part.fluency for part in row),
                all(part.finished for part in row),
                min(part.faithfulness for part in row),
            )
            for row in zip(*columns, strict=True)
        ]

    def translate(
        self,
        sentence: str,
        target: Language,
        own_words: Sequence[Match] = (),
        expression: Expression | None = None,
        settings: Settings = DEFAULT,
    ) -> list[Candidate]:
        """A sentence's translations, best first. `own_words` are the terms that the user wrote in Chinese."""
        [source] = self._model.pieces([self._glossaries[other(target)].hinted(sentence, own_words)])
        pieces = self._vocabularies[target] | self._writable(source, target)
        found = []
        for written, fluency in self._beams(source, target, sorted(pieces), steering.code(expression), settings):
            text = self._model.tokenizer.decode(written, skip_special_tokens=True).strip()
            english, chinese = (sentence, text) if target == "zh" else (text, sentence)
            kept = faithfulness(english, chinese, self._glossaries) if settings.uses("evaluator") else 1
            finished = written[-1] == self._model.tokenizer.eos_token_id
            found.append(
                Candidate(full_width(text) if target == "zh" else text, fluency, finished, kept**FAITHFULNESS_WEIGHT)
            )
        return sorted(found, key=lambda candidate: (candidate.finished, candidate.merit), reverse=True)

    @torch.no_grad()
    def _beams(
        self, source: list[int], target: Language, pieces: list[int], code: int, settings: Settings
    ) -> list[tuple[list[int], float]]:
        """Each beam's pieces, and its fluency."""
        model, tokenizer, codes = self._model, self._model.tokenizer, torch.tensor([code])
        weight, bias = model.output_layer(torch.tensor(pieces))
        output_layer = weight.to(model.head.dense.weight.dtype), bias
        members = self._members[steering.emotion_rows(codes)][0, pieces] & settings.uses("gate")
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
            ids, positions = torch.tensor([[tree.tokens[start:]], [tree.depths(start)]])
            hidden = model(ids, positions, visible[None], codes, cache)[0, -len(prefixes) :]
            return model.gate(model.logits(hidden, output_layer), hidden, unspent(members, prefixes))

        with precision.fast_arithmetic():
            end = pieces.index(tokenizer.eos_token_id)
            found = search(step, most_probable, end, settings.width(BEAMS), limit=2 * len(source) + 6)
        return [([pieces[token] for token in beam.tokens], beam.fluency) for beam in found]

    def _writable(self, pieces: list[int], language: Language) -> set[int]:
        """Those of the pieces that are in the language's own script."""
        tokenizer, foreign = self._model.tokenizer, HAN if language == "en" else _LATIN
        spelled = zip(pieces, tokenizer.convert_ids_to_tokens(pieces), strict=True)
        own = {piece for piece, text in spelled if not foreign.search(text)}
        return own - {tokenizer.unk_token_id} | {tokenizer.eos_token_id}
