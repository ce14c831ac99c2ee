"""CSVocab: each emotion's words, learned from labelled sentences and a few seed words."""

import random
import re
import tomllib

import numpy as np
import torch
from gensim.models import Word2Vec
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from chatbot.affect.space import EMOTIONS
from chatbot.encoder import embed
from chatbot.text import LANGUAGES, Language
from chatbot.training import csvocab as method
from chatbot.training import sheets
from chatbot.training.corpora import Split, emotions, written
from chatbot.training.report import Table
from chatbot.training.run import Run
from chatbot.voice.gate import csvocab
from chatbot.voice.glossary import Glossary
from chatbot.words import words

WORDS_AN_EMOTION = 114
JUDGED = 30  # words an emotion, on the sheet for judges
FEWEST_USES = 3
FUNCTION_WORDS = 300  # the commonest are left out, unless they are seeds
CANDIDATE = {"en": re.compile(r"[a-z]{2,}"), "zh": re.compile(r"[\u4e00-\u9fff]+")}
# The gate makes listed words likelier. The friends do not swear at people, and a kind of person is not a feeling.
BARRED = re.compile(
    r"fuck|shit|assh|bastard|bitch|dumb|damn|damm|idiot|stupid|piss|moron|cunt|dick|retard|rape|suicid|^ass$"
    r"|gay|lesb|trans|jew|muslim|^black|^white|male|wom[ae]n|^m[ae]n$|^fat$|ugly|loser"
    r"|贱|妈的|妈蛋|他妈|艹|操|逼|屎|屁|爹|神经病|尼玛|卧槽|我靠|婊|混蛋|王八|畜|自杀|特么|草泥马|你妹|脑残|傻子|蠢|荡妇|同性|女|男|丑|渣"
)
SEEDS = tomllib.loads((written.WRITTEN / "seeds.toml").read_text(encoding="utf-8"))


def labelled(run: Run, language: Language, split: Split) -> emotions.Labelled:
    readers = (
        (emotions.meld, emotions.goemotions, emotions.situations)
        if language == "en"
        else (emotions.bmeld, emotions.weibo)
    )
    unsplit = (emotions.isear if language == "en" else emotions.clue)(run.data) if split == "train" else []
    return [item for read in readers for item in read(run.data, split)] + emotions.chat(split, language) + unsplit


def build(run: Run, language: Language) -> dict[str, list[str]]:
    torch.manual_seed(run.seed)
    texts, labels = zip(*labelled(run, language, "train"), strict=True)
    sentences = [list(filter(CANDIDATE[language].fullmatch, words(text, language))) for text in texts]
    epochs = run.at_most(5)
    vectors = Word2Vec(sentences, vector_size=64, min_count=FEWEST_USES, epochs=epochs, seed=run.seed, workers=1).wv
    presence = CountVectorizer(analyzer=list, vocabulary=vectors.key_to_index, binary=True).transform(sentences)
    seeds = {
        EMOTIONS.index(emotion): [vectors.key_to_index[word] for word in listed.split() if word in vectors]
        for emotion, listed in SEEDS[language].items()
    }
    pseudo = method.pseudo_distributions(presence, vectors, seeds)
    rows = [EMOTIONS.index(label) for label in labels]
    emotional = method.emotional_embeddings(presence, rows, pseudo)
    # Alone, the learned vectors rank "landlord" with "furious". The encoder's tell a feeling from its cause.
    known = vectors.index_to_key
    meanings = embed([*map(Glossary("zh").hinted, known)]).numpy()
    probabilities = np.prod([method.classified(view, seeds, run.seed) for view in (normalize(emotional), meanings)], 0)
    probabilities *= method.observed_shares(presence, rows) ** 2
    listable = [
        row
        for row, word in enumerate(known)
        if not BARRED.search(word)
        and ((row >= FUNCTION_WORDS and len(word) > 1) or any(row in each for each in seeds.values()))
    ]
    lists: dict[str, list[str]] = {emotion: [] for emotion in SEEDS[language]}
    emotional_columns = probabilities[:, list(seeds)]
    for row in sorted(listable, key=lambda row: -emotional_columns[row].max()):
        lists[list(lists)[emotional_columns[row].argmax()]].append(known[row])
    return {emotion: chosen[:WORDS_AN_EMOTION] for emotion, chosen in lists.items()}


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
        lists = csvocab(run.word_lists, language)
        sampler = random.Random(run.seed)
        sample = [
            (f"{name}: {word}", name) for name, listed in lists.items() for word in sampler.sample(listed, JUDGED)
        ]
        sheets.write(run.judging, "words", language, sample)
        own, other = list[bool](), list[bool]()
        emotional = [(text, label) for text, label in labelled(run, language, "test") if label != "neutral"]
        for text, label in emotional[: run.limit]:
            present = set(words(text, language))
            for emotion, listed in lists.items():
                (own if emotion == label else other).append(not present.isdisjoint(listed))
        table[language] = {"items": len(own), "own list": sum(own) / len(own), "another list": sum(other) / len(other)}
    return table
