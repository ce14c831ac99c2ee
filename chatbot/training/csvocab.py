"""GERP's method for building CSVocab (its section 2.6)."""

import numpy as np
import torch
from gensim.models import KeyedVectors
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from torch import nn
from torch.nn.functional import cross_entropy

from chatbot.affect.space import EMOTIONS

NEUTRAL = EMOTIONS.index("neutral")
WIDTH = 24
ALPHA = 0.3  # the word level's share of the loss
STEPS = 60

Seeds = dict[int, list[int]]  # an emotion's place in EMOTIONS -> its seed words' columns


def pseudo_distributions(presence: csr_matrix, vectors: KeyedVectors, seeds: Seeds) -> np.ndarray:
    """Improved SO-PMI (Eq. 12), normalised: (words, 7). `presence` is (sentences, words), in the order of `vectors`."""
    sentences, words = presence.shape
    alone = np.asarray(presence.sum(0)).T / sentences
    scores = np.zeros((words, len(EMOTIONS)))
    for emotion, columns in seeds.items():
        together = (presence.T @ presence[:, columns]).toarray() / sentences
        distance = cdist(vectors.vectors, vectors.vectors[columns])
        # The paper's N is the number of words. Put on both sides, it keeps common words from scoring for every emotion.
        expected = len(columns) * distance / distance.mean() * alone * alone[columns].T
        scores[:, emotion] = np.log2((words * together + 1) / (words * expected + 1)).clip(0).sum(1)
    scores[~scores.any(1), NEUTRAL] = 1
    return scores / scores.sum(1, keepdims=True)


def emotional_embeddings(presence: csr_matrix, labels: list[int], pseudo: np.ndarray) -> np.ndarray:
    """Word vectors trained to predict both their pseudo-distributions and their sentences' labels (Eq. 13 to 18)."""
    words = nn.EmbeddingBag(presence.shape[1], WIDTH, mode="mean")
    nn.init.normal_(words.weight, std=0.01)
    word_head, sentence_head = nn.Linear(WIDTH, len(EMOTIONS)), nn.Linear(WIDTH, len(EMOTIONS))
    optimiser = torch.optim.Adam(nn.ModuleList([words, word_head, sentence_head]).parameters(), 0.02, eps=1e-5)
    columns, starts = torch.tensor(presence.indices), torch.tensor(presence.indptr[:-1])
    truth, distributions = torch.tensor(labels), torch.tensor(pseudo).float()
    balance = 1 / truth.bincount()
    for _ in range(STEPS):
        word_loss = cross_entropy(word_head(words.weight), distributions)
        sentence_loss = cross_entropy(sentence_head(words(columns, starts)), truth, balance)
        optimiser.zero_grad()
        (ALPHA * word_loss + (1 - ALPHA) * sentence_loss).backward()
        optimiser.step()
    return words.weight.detach().numpy()


def observed_shares(presence: csr_matrix, labels: list[int]) -> np.ndarray:
    """Each emotion's share of a word's sentences, as if they were equally common, and less for a rare word."""
    by_label = np.eye(len(EMOTIONS))[labels]
    counts = presence.T @ (by_label / by_label.mean(0) / len(EMOTIONS))
    return counts / (counts.sum(1, keepdims=True) + 3)


def classified(features: np.ndarray, seeds: Seeds, seed: int) -> np.ndarray:
    """Each word's probabilities, by a softmax classifier. Most words are neutral, so a sample stands for those."""
    others = np.setdiff1d(np.arange(len(features)), np.concatenate(list(seeds.values())))
    known = seeds | {NEUTRAL: np.random.default_rng(seed).choice(others, len(others) // 5, replace=False).tolist()}
    rows, labels = zip(*((row, emotion) for emotion, columns in known.items() for row in columns), strict=True)
    classifier = LogisticRegression(C=2.0, class_weight="balanced", max_iter=300)
    return classifier.fit(features[list(rows)], labels).predict_proba(features)
