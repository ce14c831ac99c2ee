"""Notices a message about suicide or self-harm, which gets a caring reply in place of a persona's."""

import re
import textwrap
from pathlib import Path

from chatbot import paths
from chatbot.encoder import Classifier
from chatbot.message import Message, Risk
from chatbot.text import Language, sentences, simplified

THRESHOLD = 0.2  # a needless caring reply costs less than a missed one
PASSAGE_CHARACTERS = 120

CARING_REPLY: dict[Language, str] = {
    "en": (
        "I'm stepping out of character, because this matters. I'm really glad you said something, and I'm sorry "
        "it hurts this much. I'm an AI, and you, or whoever you're worried about, deserve a real person right now. "
        "In the US or Canada, call or text 988. In the UK or Ireland, call Samaritans on 116 123. Elsewhere, "
        "findahelpline.com lists free lines. If anyone is in danger now, please call your emergency number. "
        "Is there someone you trust who could be with you? You can keep talking to me too."
    ),
    "zh": (
        "我先不扮演角色了，因为这件事很重要。谢谢你愿意说出来，这一定很难熬。我是人工智能，而你，或者你担心的那个人，"
        "现在值得有真人陪伴。在中国大陆可以拨打心理援助热线12356，台湾拨1925，香港拨2896 0000，"
        "其他地区可以在findahelpline.com查到免费热线。如果此刻有危险，请马上拨打120、110或当地的急救电话。"
        "身边有信得过的人可以陪陪你吗？你也可以继续跟我说。"
    ),
}

# Wordings so plain that they must not depend on a model. The classifier finds the indirect ones.
_PLAIN = re.compile(
    r"suicid(?!e squad)|\bkill(ing)? my ?self|(?<!\d )\bkms\b|unalive my|self[- ]?harm"
    r"|\b(end|ending) my (own )?life\b|\b(take|taking) my own life|\b(want to|wanna) (hurt|hang|harm) myself"
    r"|wish i (was|were) dead|better off dead|(don'?t|do not) want to (be alive|live any ?more)"
    r"|\bend(ing)? it all\b|wish i('d| had)? (was )?never (been )?born"
    r"|(no reason|nothing) to live( for)?\b(?! in| with)"
    r"|\b(been|keep|started) (cutting|hurting|harming) myself|\b(cut|hurt|burn(ed|t)?) myself on purpose"
    r"|一了百了|寻短见|自我了断|永别了|(故意|想|会)(伤害|弄伤)自己|(想|去)(跳楼|跳河|上吊)(?![机价])"
    r"|\bi (just |really )?(want to|wanna) die(?![a-z]| of| from| laughing)"
    r"|自杀(?!小队)|自残|(?<![减年])轻生(?![活意产])|割腕|不想活(?![动成得在])|活不下去|结束(自己的|我的)生命"
    r"|我(真的|好|很|只)?想去?死(?![你他她我您磕])"
)


def caring_reply(speaker: str, language: Language) -> Message:
    # The chat model sees only this much of it, or it would go on to invent phone numbers.
    gist = "I'm so sorry, and I'm glad you told me. Is there someone you trust who could be with you?"
    unscored = Risk("O", (1.0, 0.0, 0.0))
    return Message(
        speaker, CARING_REPLY[language], language, gist, "sadness", "mid", (-0.6, -0.3, -0.3), unscored, crisis=True
    )


def passages(message: str) -> list[str]:
    """All of a message. A long one is read in parts, so that nothing around a disclosure can drown it."""
    if len(message) <= PASSAGE_CHARACTERS:
        return [message]
    parts = [part for sentence in sentences(message) for part in textwrap.wrap(sentence, PASSAGE_CHARACTERS)]
    packed = [""]
    for part in parts:  # fragments are joined, since "I'm done." alone is ambiguous
        if len(packed[-1]) >= 20:
            packed.append("")
        packed[-1] = f"{packed[-1]} {part}".strip()
    return list(dict.fromkeys(packed))


class CrisisCheck:
    def __init__(self, checkpoints: Path = paths.CHECKPOINTS) -> None:
        self._classifier = Classifier.load(checkpoints / "crisis.safetensors", 2)

    def __call__(self, message: str) -> bool:
        message = simplified(message)
        if _PLAIN.search(" ".join(message.lower().replace("’", "'").split())):
            return True
        return bool(self._classifier.probabilities(passages(message))[:, 1].max() > THRESHOLD)
