"""The networks of the GERP paper, at its sizes: a gated LSTM decoder (Eq. 4 to 10) and a BiLSTM evaluator."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

from chatbot.affect.space import EMOTIONS
from chatbot.voice.gate import Gate

PAD, UNKNOWN, END = range(3)
EMBEDDING, HIDDEN, ATTENTION = 50, 256, 32

State = tuple[Tensor, Tensor]


def padded(sentences: list[list[int]], device: torch.device) -> Tensor:
    return pad_sequence([torch.tensor(ids, device=device) for ids in sentences], batch_first=True, padding_value=PAD)


class Reader(nn.Module):
    """A BiLSTM that sums a sentence up in its two last states."""

    def __init__(self, words: int, width: int, layers: int) -> None:
        super().__init__()
        self.words, self.drop = nn.Embedding(words, EMBEDDING, PAD), nn.Dropout(0.25)
        self.lstm = nn.LSTM(EMBEDDING, width // 2, layers, batch_first=True, bidirectional=True)

    def forward(self, sentences: list[list[int]]) -> Tensor:
        vectors = self.drop(self.words(padded(sentences, self.words.weight.device)))
        lengths = torch.tensor([len(ids) for ids in sentences])
        _, (last, _) = self.lstm(pack_padded_sequence(vectors, lengths, batch_first=True, enforce_sorted=False))
        return torch.cat([last[-2], last[-1]], 1)


class Gerp(nn.Module):
    """`members` (7, words) marks each emotion's words. With `vector` off, the emotion reaches only the gate."""

    members: Tensor
    listed: Tensor

    def __init__(self, members: Tensor, vector: bool) -> None:
        super().__init__()
        words = members.shape[1]
        self.register_buffer("members", members)
        attended = [[PAD, *row.nonzero()[:, 0].tolist()] if vector else [PAD] for row in members]
        self.register_buffer("listed", padded(attended, members.device))
        self.encoder = Reader(words, HIDDEN, layers=1)
        self.query, self.key = nn.Linear(2 * HIDDEN, ATTENTION), nn.Linear(EMBEDDING, ATTENTION)
        self.score = nn.Linear(ATTENTION, 1)
        self.cell, self.drop = nn.LSTMCell(2 * EMBEDDING, HIDDEN), nn.Dropout(0.3)
        self.head, self.gate = nn.Linear(HIDDEN, words), Gate(HIDDEN)
        self.evaluator = nn.Sequential(Reader(words, 128, layers=2), nn.Dropout(0.3), nn.Linear(128, len(EMOTIONS)))

    def emotion_vector(self, context: Tensor, hidden: Tensor, emotions: Tensor) -> Tensor:
        """Eq. 5: attention over the emotion's words. Neutral has only padding, whose embedding is zero."""
        candidates = self.encoder.words(self.listed)
        query = self.query(torch.cat([context, hidden], 1))
        scores = self.score(torch.tanh(query[:, None] + self.key(candidates)[emotions]))[..., 0]
        attention = scores.masked_fill(self.listed[emotions] == PAD, -1e4).softmax(-1)
        return (attention[:, None] @ candidates[emotions])[:, 0]

    def step(self, previous: Tensor, state: State, context: Tensor, emotions: Tensor) -> State:
        """Eq. 6."""
        word = self.encoder.drop(self.encoder.words(previous))
        return self.cell(torch.cat([word, self.emotion_vector(context, state[0], emotions)], 1), state)
