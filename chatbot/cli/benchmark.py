"""`benchmark`: times whole turns, in chats that no training or tuning saw."""

import time

import numpy as np

from chatbot.message import Message
from chatbot.persona import USER, Cast
from chatbot.pipeline import Chatbot
from chatbot.text import Language

SCRIPT = [
    ("hello there", "哈喽"),
    ("I just got back from my cousin's wedding", "我刚参加完表姐的婚礼"),
    ("the cake collapsed right before the speeches", "蛋糕在致辞前塌了"),
    ("have you ever had to give a toast?", "你在婚礼上致过辞吗"),
    ("I'm dreading going back to the office tomorrow", "一想到明天要回去上班就头疼"),
    (
        "my manager keeps taking credit for my work, and I never know what to say in the moment",
        "经理总是抢我的功劳，我每次都不知道当场该说什么",
    ),
    ("maybe", "也许吧"),
    ("what should I cook tonight?", "今晚做什么吃好呢"),
    ("oh no, the milk has gone off", "完了，牛奶坏了"),
    ("thanks for listening, good night", "谢谢你听我说，晚安"),
]


def turn_seconds(bot: Chatbot, cast: Cast, language: Language, chats: int) -> list[float]:
    seconds = []
    for persona in cast.personas[:chats]:
        conversation = [persona.greet(language)]
        for english, chinese in SCRIPT:
            started = time.perf_counter()
            conversation += bot.reply(persona, [*conversation, Message(USER, english if language == "en" else chinese)])
            seconds.append(time.perf_counter() - started)
    return seconds


def benchmark(bot: Chatbot, languages: list[Language], chats: int) -> None:
    cast = Cast(own=False)
    bot.warm_up(cast.personas[-1])
    for language in languages:
        seconds = turn_seconds(bot, cast, language, chats)
        median, slow = np.percentile(seconds, [50, 95])
        print(f"{language}: median {median:.2f} s, 95th percentile {slow:.2f} s, over {len(seconds)} turns", flush=True)
