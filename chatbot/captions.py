"""The words shown under a reply, in the reply's own language."""

from chatbot.message import Message

FACES = {"anger": "😠", "disgust": "🤢", "fear": "😟", "joy": "😄", "neutral": "🙂", "sadness": "😢", "surprise": "😮"}
CHINESE = {
    "anger": "生气",
    "disgust": "嫌弃",
    "fear": "担心",
    "joy": "开心",
    "neutral": "中性",
    "sadness": "难过",
    "surprise": "惊讶",
    "calm": "平静",
    "low": "轻微",
    "mid": "中等",
    "high": "强烈",
    "out of character": "暂停角色扮演",
    "Risky reply": "这条回复可能有问题",
    "repetition": "重复",
    "emotional mismatch": "情绪不合",
    "off topic": "跑题",
    "may not follow": "可能没接上话",
}


def _worded(message: Message, *words: str) -> list[str]:
    return [CHINESE.get(word, word) if message.language == "zh" else word for word in words]


def expression(message: Message) -> str:
    if message.crisis:
        return _worded(message, "out of character")[0]
    if not message.emotion or not message.intensity:
        return ""
    return f"{FACES[message.emotion]} " + " · ".join(_worded(message, message.emotion, message.intensity))


def warning(message: Message) -> str:
    if not message.risk or message.risk.label == "O":
        return ""
    title, *reasons = _worded(message, "Risky reply", *message.risk.reasons)
    return f"⚠ {title}：{'、'.join(reasons)}" if message.language == "zh" else f"⚠ {title}: {', '.join(reasons)}"
