"""CSVocab: for each emotion, the words that both mark its sentences and lie near its seed words."""

import logging
import re
from collections import Counter, defaultdict

import jieba
import numpy as np
from gensim.models import Word2Vec

from chatbot.affect.space import EMOTIONS
from chatbot.encoder import embed
from chatbot.text import HAN, LANGUAGES, Language
from chatbot.training.corpora import Split, emotions
from chatbot.training.report import Table
from chatbot.training.run import Run
from chatbot.voice.gate import csvocab

WORDS_AN_EMOTION: dict[Language, int] = {"en": 40, "zh": 24}  # further down, the words name topics, not feelings
# The gate makes these words likelier, and the friends do not swear at people.
PROFANE = re.compile(
    r"fuck|shit|asshole|bastard|bitch|dumbass|damn|damm|idiot|stupid|piss|贱|妈的|妈蛋|他妈|艹|操|逼|屎|屁|爹|神经病"
)
FEWEST_USES = 4
SEEDS: dict[Language, dict[str, str]] = {
    "en": {
        "anger": "angry furious mad annoyed rude unfair",
        "disgust": "disgusting gross nasty filthy revolting ew",
        "fear": "scared afraid worried terrifying nervous dangerous",
        "joy": "happy glad wonderful great love congratulations",
        "sadness": "sad sorry lonely hurts heartbroken miss",
        "surprise": "surprised wow shocked unexpected whoa unbelievable",
    },
    "zh": {
        "anger": "生气 愤怒 气死 过分 可恶 讨厌",
        "disgust": "恶心 反胃 嫌弃 难闻 想吐 脏",
        "fear": "害怕 担心 可怕 紧张 吓人 恐怖",
        "joy": "开心 高兴 太棒了 喜欢 幸福 恭喜",
        "sadness": "难过 伤心 心疼 孤独 遗憾 难受",
        "surprise": "惊讶 居然 没想到 震惊 意外 天哪",
    },
}


def words(text: str, language: Language) -> list[str]:
    if language == "en":
        return re.findall(r"[a-z]+(?:'[a-z]+)?", text.lower())
    jieba.setLogLevel(logging.WARNING)
    return [word for word in jieba.lcut(text) if HAN.match(word)]


def labelled(run: Run, language: Language, split: Split) -> emotions.Labelled:
    readers = (
        (emotions.meld, emotions.goemotions, emotions.situations)
        if language == "en"
        else (emotions.bmeld, emotions.weibo)
    )
    return [item for read in readers for item in read(run.data, split)] + emotions.chat(split, language)


def emotion_shares(sentences: list[list[str]], labels: list[str]) -> dict[str, np.ndarray]:
    """P(emotion | word) as if the emotions were equally common, smoothed towards uniform."""
    sizes = Counter(label for sentence, label in zip(sentences, labels, strict=True) for _ in sentence)
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(EMOTIONS)))
    for sentence, label in zip(sentences, labels, strict=True):
        for word in set(sentence):
            counts[word] += [label == emotion for emotion in EMOTIONS]
    balance = np.array([(sizes.total() / len(EMOTIONS) / sizes[emotion]) ** 0.5 for emotion in EMOTIONS])
    smoothed = {
        word: count * balance + 0.7
        for word, count in counts.items()
        if count.sum() >= FEWEST_USES and not PROFANE.search(word)
    }
    return {word: weight / weight.sum() for word, weight in smoothed.items()}


def build(run: Run, language: Language) -> dict[str, list[str]]:
    texts, labels = zip(*labelled(run, language, "train"), strict=True)
    sentences = [words(text, language) for text in texts]
    shares = emotion_shares(sentences, list(labels))
    vectors = Word2Vec(
        sentences, vector_size=64, min_count=FEWEST_USES, epochs=min(run.limit or 8, 8), seed=run.seed, workers=1
    ).wv
    vocabulary = {}
    for emotion, seed_text in SEEDS[language].items():
        column, seeds = [*map(str, EMOTIONS)].index(emotion), seed_text.split()
        marked = sorted(word for word, share in shares.items() if share.argmax() == column and share[column] > 0.33)
        # Word vectors say that a word is used like the seeds, and the encoder that it means the same.
        used_alike = vectors.cosine_similarities(vectors.get_mean_vector(seeds), vectors[marked])
        means_alike = (embed(marked) @ embed(seeds).T).topk(2).values.mean(1).numpy()
        scores = np.array([shares[word][column] for word in marked]) * (1 + used_alike) * means_alike.clip(0) ** 3
        vocabulary[emotion] = [marked[index] for index in np.argsort(-scores)[: WORDS_AN_EMOTION[language]]]
    return vocabulary


def train(run: Run) -> None:
    for language in LANGUAGES:
        print(f"vocab: building the {language} lists")
        (run.vocab / language).mkdir(parents=True, exist_ok=True)
        for emotion, chosen in build(run, language).items():
            (run.vocab / language / f"{emotion}.txt").write_text("\n".join(chosen) + "\n", encoding="utf-8")


def evaluate(run: Run) -> Table:
    """How often a held-out sentence holds a word of its own emotion's list, and of one other list."""
    table: Table = {}
    for language in LANGUAGES:
        lists = csvocab(run.vocab, language)
        own, other = list[bool](), list[bool]()
        emotional = [(text, label) for text, label in labelled(run, language, "test") if label != "neutral"]
        for text, label in emotional[: run.limit]:
            present = set(words(text, language))
            for emotion, listed in lists.items():
                (own if emotion == label else other).append(not present.isdisjoint(listed))
        table[language] = {"items": len(own), "own list": sum(own) / len(own), "another list": sum(other) / len(other)}
    return table
