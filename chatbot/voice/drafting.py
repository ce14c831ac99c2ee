"""The main voice: the chat model drafts in English, and the Chinese decoder reads and speaks for it."""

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
        draft = self._choose_draft(self.english.speak(brief), brief, [each.in_english for each in brief.conversation])
        if draft is None:
            return None
        if brief.language == "en":
            return draft._replace(english=draft.text)
        ways = self.chinese.say(draft.text, brief)
        said = self._choose_translation(ways, brief, [each.text for each in brief.conversation])
        return said and said._replace(english=draft.text, faults=max(draft.faults, said.faults))
