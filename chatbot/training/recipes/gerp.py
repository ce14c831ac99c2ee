"""The paper's GERP and its retrained ablations, on PELD and CPELD, and the paper's table."""

import random
from collections import Counter

import sacrebleu
import torch
from gensim.models import Word2Vec
from torch import Tensor
from torch.nn.functional import cross_entropy
from tqdm import tqdm

from chatbot.affect.space import EMOTIONS
from chatbot.message import Message
from chatbot.persona import USER, Cast
from chatbot.pipeline import Chatbot
from chatbot.text import Language
from chatbot.training import loop
from chatbot.training.corpora import lexicons, peld
from chatbot.training.metrics import f1_scores
from chatbot.training.referee import Referee
from chatbot.training.report import Table
from chatbot.training.run import Run
from chatbot.voice.gate import csvocab, emotion_tokens
from chatbot.voice.gerp import LONGEST, Speaker, gerp_file
from chatbot.voice.lstm import EMBEDDING, END, PAD, Gerp, padded
from chatbot.voice.settings import PARTS, Settings, VoiceName
from chatbot.words import words

# CEVOD is Chinese.
MODELS: tuple[tuple[VoiceName, Language], ...] = (
    ("gerp", "zh"),
    ("gerp", "en"),
    ("gerp-no-vector", "zh"),
    ("gerp-no-vector", "en"),
    ("gerp-cevod", "zh"),
)
EPOCHS, EVALUATOR_EPOCHS = 12, 4  # the evaluator overfits sooner
BATCH_WORDS = 600
RATE = 4e-3
FAST_SAMPLE, SLOW_SAMPLE = 200, 30

Example = tuple[list[int], list[int], int]  # the message, the reply, and its emotion


def new_speaker(triples: list[peld.Triple], voice: VoiceName, language: Language, run: Run) -> Speaker:
    sentences = [words(text, language) for text in dict.fromkeys(text for each in triples for text in each.utterances)]
    common = [word for word, uses in Counter(word for each in sentences for word in each).most_common() if uses > 1]
    if voice == "gerp-cevod":  # of its thousands of words, those that the corpus has
        lists = {emotion: sorted(set(listed) & set(common)) for emotion, listed in lexicons.cevod(run.data).items()}
    else:
        lists = csvocab(run.word_lists, language)
    vocabulary = ["<pad>", "<unknown>", "<end>", *dict.fromkeys(common + [w for each in lists.values() for w in each])]
    members = emotion_tokens(lists, lambda word: [vocabulary.index(word)], len(vocabulary))
    network = Gerp(members, vector=voice != "gerp-no-vector")
    vectors = Word2Vec(sentences, vector_size=EMBEDDING, min_count=2, epochs=10, seed=run.seed, workers=1).wv[common]
    network.encoder.words.weight.data[END + 1 : END + 1 + len(common)] = torch.tensor(vectors / vectors.std())
    return Speaker(network, vocabulary, language)


def train_one(voice: VoiceName, language: Language, run: Run) -> None:
    torch.manual_seed(run.seed)
    triples = peld.triples(run.data, "train", language)
    speaker = new_speaker(triples, voice, language, run)
    network = speaker.network
    examples = [
        (speaker.ids(each.utterances[1]), speaker.ids(each.utterances[2]), EMOTIONS.index(each.emotions[2]))
        for each in triples
    ]
    short = [(message[-LONGEST:], reply, emotion) for message, reply, emotion in examples if len(reply) <= LONGEST]
    batches = [
        (epoch, batch)
        for epoch in range(EPOCHS)
        for batch in loop.batched_by_length(short, lambda each: len(each[1]) + 2, BATCH_WORDS, run.seed + epoch)
    ]

    def loss(batch: tuple[int, list[Example]]) -> Tensor:
        messages, replies, rows = map(list, zip(*batch[1], strict=True))
        targets, emotions = padded(replies, run.device), torch.tensor(rows, device=run.device)
        with torch.autocast(run.device.type, enabled=False):  # at this size, casting costs more than it saves
            context = network.encoder(messages)
            states = [(context, torch.zeros_like(context))]
            for previous in (torch.full_like(emotions, END), *targets.T[:-1]):
                states.append(network.step(previous, states[-1], context, emotions))
            hidden = torch.stack([state for state, _ in states[1:]], 1)[targets != PAD]
            judged = cross_entropy(network.evaluator(replies), emotions) if batch[0] < EVALUATOR_EPOCHS else 0
        gated = network.gate.loss(hidden, network.members[emotions[:, None], targets][targets != PAD])
        return cross_entropy(network.head(network.drop(hidden)).float(), targets[targets != PAD]) + gated + judged

    file = gerp_file(run.checkpoints, voice, language)
    loop.fit(file.stem, network, batches, loss, run, RATE)
    speaker.save(file)


def train(run: Run) -> None:
    for voice, language in MODELS:
        train_one(voice, language, run)


def scores(
    bot: Chatbot, settings: Settings, triples: list[peld.Triple], referee: Referee, run: Run
) -> dict[str, float]:
    """The third utterance is asked for in its own emotion, unless the emotion is to be random."""
    cast, replies = Cast(own=False), []
    random.seed(run.seed)
    for triple in tqdm(triples, settings.voice):
        conversation = [Message(triple.speaker, triple.utterances[0]), Message(USER, triple.utterances[1])]
        gold = triple.emotions[2] if settings.uses("mood") else None
        replies.append(bot.reply(cast[triple.speaker], conversation, "zh", gold, settings=settings)[1].text)
    truth, bleu = [triple.emotions[2] for triple in triples], sacrebleu.BLEU(tokenize="zh")

    def ratio(lists: dict[str, list[str]]) -> float:
        held = (
            set(lists.get(emotion, [])) & set(words(text, "zh")) for text, emotion in zip(replies, truth, strict=True)
        )
        return sum(map(bool, held)) / len(replies)

    return f1_scores(truth, referee(replies)) | {
        "Ratio": ratio(csvocab(run.word_lists, "zh")),
        "Ratio, released lists": ratio(lexicons.released(run.data)),
        "BLEU": bleu.corpus_score(replies, [[triple.utterances[2] for triple in triples]]).score / 100,
    }


def evaluate(run: Run) -> Table:
    """The paper's Table 4 on a sample of CPELD's test scenes, for the shipped voices."""
    triples, bot, referee = (
        peld.triples(run.data, run.split, "zh"),
        Chatbot(run.model, Settings("gerp")),
        Referee(run, "zh"),
    )
    random.Random(0).shuffle(triples)
    systems = [Settings(voice) for voice in ("gerp", "gerp-no-vector", "gerp-cevod")]
    systems += [Settings("gerp", frozenset([part])) for part in PARTS]
    systems += [Settings(), *(Settings("adapted", frozenset([part])) for part in PARTS)]
    table = {}
    for settings in systems:
        size = run.at_most(SLOW_SAMPLE if settings.voice == "adapted" else FAST_SAMPLE)
        table[" without ".join([settings.voice, *settings.without])] = scores(
            bot, settings, triples[:size], referee, run
        )
    return table
