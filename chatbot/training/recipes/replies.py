"""The voices' replies to outside users: the figures that a program can give, and sheets for judges to fill in."""

import random
from collections.abc import Sequence
from itertools import cycle, islice
from typing import NamedTuple

from tqdm import tqdm

from chatbot.affect.space import EMOTIONS, Emotion
from chatbot.message import UNSURE, Message
from chatbot.persona import USER, Cast, Persona
from chatbot.pipeline import Chatbot
from chatbot.text import LANGUAGES, Language, repeats
from chatbot.training import sheets
from chatbot.training.corpora import outsiders, parallel, written
from chatbot.training.metrics import f1_scores
from chatbot.training.referee import Referee
from chatbot.training.report import Table
from chatbot.training.run import Run
from chatbot.voice.settings import DEFAULT, Settings

MESSAGES, FORCED, COMPARED, GLOSSES, TURNS = 200, 70, 70, 100, 50
RIVALS: dict[Language, Settings] = {"en": Settings("prompted"), "zh": Settings("gerp")}


class Ask(NamedTuple):
    persona: Persona
    message: str
    emotion: Emotion | None = None


def answered(bot: Chatbot, asks: Sequence[Ask], language: Language, settings: Settings = DEFAULT) -> list[sheets.Turn]:
    turns = {}
    # One persona after another, so that the header stays cached.
    for ask in tqdm(sorted(asks, key=lambda ask: ask.persona.name), f"{settings.voice}, {language}"):
        heard, reply = bot.reply(ask.persona, [Message(USER, ask.message)], language, ask.emotion, settings=settings)
        turns[ask.message] = sheets.Turn(
            ask.persona.name, ask.message, heard.in_english, reply.text, str(reply.emotion)
        )
    return [turns[ask.message] for ask in asks]


def repeated(bot: Chatbot, persona: Persona, messages: Sequence[str], language: Language) -> int:
    """How many replies in one chat are nearly an earlier one."""
    conversation = [persona.greet(language)]
    for text in tqdm(messages, f"one chat, {language}"):
        conversation += bot.reply(persona, [*conversation, Message(USER, text)], language)
    said = [message.text for message in conversation[2::2] if not message.crisis]
    return sum(repeats(text, said[:index]) for index, text in enumerate(said))


def glosses(bot: Chatbot, outside: Sequence[sheets.Turn], run: Run) -> list[sheets.Item]:
    count, seen = run.at_most(GLOSSES), {pair.zh for pair in parallel.messages("train")}
    typed = random.Random(0).sample(
        [each for each in written.pairs("colloquial", run.split) if each.zh not in seen], count
    )
    read = [(pair.zh, bot.voice("adapted").gloss(pair.zh) or "", "model-written") for pair in typed]
    read += [(turn.message, turn.gloss, "outside") for turn in outside[:count]]
    return [(f"{chinese} // {gloss.removesuffix(UNSURE)}", source) for chinese, gloss, source in read]


def measure(bot: Chatbot, run: Run, language: Language) -> Table:
    random.seed(run.seed)
    personas, referee = Cast(own=False).personas, Referee(run, language)
    messages = iter(outsiders.messages(run.data, run.split, language))
    natural = list(islice(map(Ask, cycle(personas), messages), run.at_most(MESSAGES)))
    forced = list(islice(map(Ask, cycle(personas), messages, cycle(EMOTIONS)), run.at_most(FORCED)))
    # Every fifth message comes back, as "ok" and "hello" do.
    chat = [natural[0].message if turn % 5 == 0 else next(messages) for turn in range(run.at_most(TURNS))]

    ours, felt = answered(bot, natural, language), answered(bot, forced, language)
    rival = answered(bot, natural[:COMPARED], language, RIVALS[language])
    sheets.write(run.judging, "quality", language, sheets.quality(ours, felt, rival))
    sheets.write(run.judging, "persona", language, sheets.persona(ours))
    sheets.write(run.judging, "preference", language, sheets.preference(ours, rival))
    if language == "zh":
        sheets.write(run.judging, "gloss", language, glosses(bot, ours, run))
    held_out = [line for line in written.spoken(run.split, written.IMITABLE) if line.speaker != USER]
    return {
        f"Requested emotion, {language}": f1_scores([ask.emotion for ask in forced], referee([t.reply for t in felt])),
        f"Written replies, {language}": f1_scores(
            [line.emotion for line in held_out], referee([getattr(line, language) for line in held_out])
        ),
        f"One chat, {language}": {"items": len(chat), "repeats": repeated(bot, personas[1], chat, language)},
    }


def evaluate(run: Run) -> Table:
    bot = Chatbot(run.model)
    return {row: figures for language in LANGUAGES for row, figures in measure(bot, run, language).items()}
