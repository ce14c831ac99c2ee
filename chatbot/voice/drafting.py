"""The main voice: the chat model drafts in English, and the Chinese decoder reads and speaks for it."""

from collections.abc import Sequence
from functools import cached_property

from chatbot import hub
from chatbot.affect.recogniser import Recogniser
from chatbot.breakdown.detector import Detector
from chatbot.voice import prefix_lm
from chatbot.voice.brief import Brief
from chatbot.voice.chinese import ChineseDecoder
from chatbot.voice.english import EnglishVoice
from chatbot.voice.evaluator import Choice, Evaluator

# How much the emotion counts. It counts little among translations, which all say the same.
DRAFT_WEIGHT, TRANSLATION_WEIGHT = 0.35, 0.05
TRANSLATED_DRAFTS = 2
SURE_TRANSLATION = 0.68  # below this fluency, about half of the sentences are garbled


class DraftingVoice:
    def __init__(self, english: EnglishVoice, recogniser: Recogniser, detect: Detector) -> None:
        hub.fetch(prefix_lm.BACKBONE)  # now, so that the first Chinese message needs no network
        self.english = english
        self._choose_draft = Evaluator(recogniser, DRAFT_WEIGHT, detect)
        self._choose_translation = Evaluator(recogniser, TRANSLATION_WEIGHT, detect)

    @cached_property
    def chinese(self) -> ChineseDecoder:
        return ChineseDecoder()

    def gloss(self, chinese: str) -> str | None:
        return self.chinese.gloss(chinese)

    def forget(self) -> None:
        self.english.engine.forget()

    def speak(self, brief: Brief) -> Choice | None:
        heard = [each.in_english for each in brief.conversation]
        drafts = self._choose_draft.ranked(self.english.speak(brief), brief, heard)
        if brief.language == "zh":
            return self._translated(drafts, brief)
        return drafts[0]._replace(english=drafts[0].text) if drafts else None

    def _translated(self, drafts: Sequence[Choice], brief: Brief) -> Choice | None:
        """The best draft that the decoder is sure how to say, or else the one it is surest of."""
        tried, heard = [], [each.text for each in brief.conversation]
        for draft in drafts[:TRANSLATED_DRAFTS]:
            if said := self._choose_translation(self.chinese.say(draft.text, brief), brief, heard):
                tried.append(said._replace(english=draft.text, faults=max(draft.faults, said.faults)))
                if said.fluency >= SURE_TRANSLATION and said.faults <= draft.faults:
                    break
        return min(tried, key=lambda choice: (choice.faults, -choice.fluency), default=None)
