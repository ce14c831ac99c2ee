"""`reply` and `analyze`: one JSON line out for each line in, and nothing stored."""

import json
import time
from collections.abc import Callable, Iterable
from typing import Annotated, Any

from pydantic import AfterValidator, Field, StrictInt, ValidationError

from chatbot.affect.mind import REPLAYED_MESSAGES, Mind
from chatbot.affect.recogniser import Recogniser
from chatbot.affect.space import EMOTIONS, INTENSITIES, Emotion
from chatbot.breakdown.detector import Detector
from chatbot.errors import ChatbotError, first_problem
from chatbot.message import Message, Risk
from chatbot.persona import USER, AnyCase, Cast, Persona, Strict, Traits
from chatbot.pipeline import Chatbot
from chatbot.text import Language, checked
from chatbot.voice.settings import Part, Settings, VoiceName

MOST_MESSAGES = 10_000

Result = dict[str, Any]


class Request(Strict):
    messages: list[Annotated[str, AfterValidator(checked)]] = Field(min_length=1, max_length=MOST_MESSAGES)
    persona: str | None = None
    big_five: Traits | None = None
    emotion: Annotated[Emotion | None, AnyCase] = None
    language: Annotated[Language | None, AnyCase] = None
    seed: StrictInt | None = None
    voice: Annotated[VoiceName | None, AnyCase] = None
    without: frozenset[Annotated[Part, AnyCase]] | None = None

    def settings(self, default: Settings) -> Settings:
        return Settings(self.voice or default.voice, default.without if self.without is None else self.without)

    def speaker(self, cast: Cast) -> Persona:
        if self.persona is None:
            raise ChatbotError('This line needs a "persona".')
        persona = cast[self.persona]
        return persona.model_copy(update={"big_five": self.big_five or persona.big_five})

    def conversation(self, persona: Persona) -> list[Message]:
        """The last few messages. The speakers alternate, and the user spoke last."""
        recent = self.messages[-REPLAYED_MESSAGES:]
        return [Message(USER if (len(recent) - index) % 2 else persona.name, text) for index, text in enumerate(recent)]


def _rounded(values: Iterable[float]) -> list[float]:
    return [round(value, 4) for value in values]


def _risk(risk: Risk | None) -> Result | None:
    return {"label": risk.label, "p": _rounded(risk.p), "reasons": list(risk.reasons)} if risk else None


def replier(cast: Cast, bot: Chatbot) -> Callable[[Request], Result]:
    def reply(request: Request) -> Result:
        started, persona = time.perf_counter(), request.speaker(cast)
        conversation, settings = request.conversation(persona), request.settings(bot.settings)
        heard, said = bot.reply(persona, conversation, request.language, request.emotion, request.seed, settings)
        return {
            "text": said.text,
            "language": said.language,
            "user_emotion": heard.emotion,
            "emotion": said.emotion,
            "intensity": said.intensity,
            "mood": _rounded(said.mood or ()),
            "seconds": round(time.perf_counter() - started, 2),
            "risk": _risk(said.risk),
        }

    return reply


def analyser(cast: Cast) -> Callable[[Request], Result]:
    recogniser = Recogniser()
    mind, detect = Mind(recogniser), Detector(recogniser)

    def analyze(request: Request) -> Result:
        *context, last = request.messages
        result: Result = {
            "emotions": recogniser.labels(request.messages),
            "risk": _risk(detect(context, [last])[0] if context else None),
        }
        if request.persona is not None:
            persona = request.speaker(cast)
            feeling = mind.feel(persona, request.conversation(persona))
            result["next"] = {
                "emotion": dict(zip(EMOTIONS, _rounded(feeling.emotions.tolist()), strict=True)),
                "intensity": dict(
                    zip(INTENSITIES, _rounded((feeling.emotions @ feeling.intensities).tolist()), strict=True)
                ),
            }
        return result

    return analyze


def parse(line: bytes) -> Request:
    try:
        return Request.model_validate_json(line.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise ChatbotError("This line is not UTF-8; save the file as UTF-8.") from error
    except ValidationError as error:
        raise ChatbotError(f"This line is not a valid request ({first_problem(error)}).") from error


def answer_all(lines: Iterable[bytes], answer: Callable[[Request], Result]) -> int:
    """Print a result for each line that is not blank, and return the exit status."""
    status = 0
    for line in filter(bytes.strip, (part for chunk in lines for part in chunk.splitlines())):
        try:
            result = answer(parse(line))
        except ChatbotError as error:
            result, status = {"error": str(error)}, 1
        print(json.dumps(result, ensure_ascii=False), flush=True)
    return status
