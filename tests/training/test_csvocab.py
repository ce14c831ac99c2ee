import random

import torch
from gensim.models import Word2Vec
from sklearn.feature_extraction.text import CountVectorizer

from chatbot.affect.space import EMOTIONS
from chatbot.training import csvocab


def test_the_method_finds_the_words_that_go_with_each_emotions_seeds():
    torch.manual_seed(0)
    shuffler, labels = random.Random(0), [turn % len(EMOTIONS) for turn in range(1400)]
    own = {row: [f"{emotion}{index}" for index in range(6)] for row, emotion in enumerate(EMOTIONS)}
    sentences = [[*shuffler.sample(own[row], 2), f"filler{shuffler.randrange(200)}"] for row in labels]
    vectors = Word2Vec(sentences, vector_size=8, min_count=1, workers=1).wv
    presence = CountVectorizer(analyzer=list, vocabulary=vectors.key_to_index).transform(sentences)
    columns = {row: [vectors.key_to_index[word] for word in own[row]] for row in own if row != csvocab.NEUTRAL}
    seeds = {row: words[:3] for row, words in columns.items()}

    pseudo = csvocab.pseudo_distributions(presence, vectors, seeds)
    probabilities = csvocab.classified(csvocab.emotional_embeddings(presence, labels, pseudo), seeds, seed=0)
    assert pseudo[vectors.key_to_index["neutral0"]].argmax() == csvocab.NEUTRAL
    for row, words in columns.items():
        assert (pseudo[words].argmax(1) == row).all()
        assert set(probabilities[:, row].argsort()[-6:]) == set(words)
