"""The mood-transition model, trained jointly on PELD and the persona dialogues over a frozen encoder."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, l1_loss, one_hot

from chatbot import precision, weights
from chatbot.affect.mood import FRIENDS, Context, MoodTransition, friend_index
from chatbot.affect.recogniser import Recogniser, readable
from chatbot.affect.space import EMOTIONS, INTENSITIES, VAD
from chatbot.encoder import embed
from chatbot.persona import USER
from chatbot.text import LANGUAGES
from chatbot.training import loop
from chatbot.training.corpora import Split, peld, written
from chatbot.training.metrics import f1_scores
from chatbot.training.report import Table
from chatbot.training.run import Run

EPOCHS, BATCH, RATE, DECAY = 2, 64, 1e-2, 0.1
MOOD_WEIGHT = 0.3  # fixed, since Eq. 9's learned weights collapse to zero
BALANCE = 0.6  # how far PELD's loss leans towards the rare emotions

Dataset = tuple[Context, Tensor]  # and the replies' emotions


def _dataset(items: list[peld.Triple], recogniser: Recogniser | None) -> Dataset:
    """Scenes come with their gold labels, as in the paper. Chats are read by the recogniser, as in use."""
    texts = [readable(text) for item in items for text in item.utterances[:2]]
    labels = torch.tensor([[EMOTIONS.index(emotion) for emotion in item.emotions] for item in items])
    emotions = recogniser(texts) if recogniser else one_hot(labels[:, :2].flatten(), len(EMOTIONS)).float()
    said = torch.tensor([[bool(text)] for text in texts])
    context = Context(
        VAD[labels[:, 0]],
        (embed(texts) * said).unflatten(0, (-1, 2)),
        (emotions * said).unflatten(0, (-1, 2)),
        torch.tensor([item.big_five for item in items]),
        torch.tensor([friend_index(item.speaker) for item in items]),
        torch.full((len(items),), float(recogniser is not None)),
    )
    return context, labels[:, 2]


def scenes(run: Run, split: Split) -> Dataset:
    return _dataset(peld.triples(run.data, split)[: run.limit], None)


def chats(run: Run, split: Split) -> Dataset:
    cast, items = written.personas(), []
    for dialogue in written.dialogues(split):
        last = {USER: written.Line(USER, "neutral", None, "", "")}
        for line in dialogue.lines:
            # The loud dialogues were written to fill a quota of emotions, and find one in any remark.
            if line.speaker == dialogue.persona and (last[USER].emotion != "neutral" or not dialogue.loud):
                turns = (last.get(line.speaker, written.Line(line.speaker, "neutral", None, "", "")), last[USER], line)
                traits, emotions = list(cast[line.speaker].big_five), [turn.emotion for turn in turns]
                items += [
                    peld.Triple(line.speaker, traits, [getattr(turn, code) for turn in turns], emotions)
                    for code in LANGUAGES
                ]
            last[line.speaker] = line
    return _dataset(items[: run.limit], Recogniser(run.checkpoints))


def habits() -> Tensor:
    """How often each friend shows each emotion at each intensity, then all of them together: (7, 7, 4)."""
    counts = torch.zeros(len(FRIENDS) + 1, len(EMOTIONS), len(INTENSITIES))
    for line in written.spoken("train"):
        if line.intensity:
            counts[
                [friend_index(line.speaker), -1], EMOTIONS.index(line.emotion), INTENSITIES.index(line.intensity)
            ] += 1
    shares = counts / counts.sum(-1, keepdim=True)
    return 0.8 * shares + 0.2 * shares[-1]


def train(run: Run) -> None:
    with precision.fast_arithmetic():
        (scene, scene_labels), (chat, chat_labels) = scenes(run, "train"), chats(run, "train")
    data = Context(*(torch.cat(parts).to(run.device) for parts in zip(scene, chat, strict=True)))
    labels, vad = torch.cat([scene_labels, chat_labels]).to(run.device), VAD.to(run.device)
    rarity = (len(labels) / len(EMOTIONS) / labels.bincount(minlength=len(EMOTIONS))) ** BALANCE
    emphasis = torch.where(data.chat.bool(), 1.0, rarity[labels])  # in a chat, a rare emotion by mistake is jarring
    torch.manual_seed(run.seed)
    model = MoodTransition()

    def loss(rows: Tensor) -> Tensor:
        batch = Context(*(part[rows] for part in data))
        # In use the mood is the model's own estimate, which lies nearer to neutral than a label's.
        mood, logits = model(batch._replace(mood=batch.mood * torch.rand_like(batch.mood[:, :1]).sqrt()))
        surprisal = cross_entropy(logits.float(), labels[rows], reduction="none")
        focal = emphasis[rows] * (1 - (-surprisal).exp()) ** 2 * surprisal  # Eq. 8
        return focal.mean() + MOOD_WEIGHT * 3 * l1_loss(mood, vad[labels[rows]])  # Eq. 7 and 9

    batches = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(labels)).split(BATCH)]
    loop.fit("mood", model, batches, loss, run, RATE, DECAY)
    weights.save(weights.trained(model) | {"habits": habits()}, run.checkpoints / "mood.safetensors")


def evaluate(run: Run, split: Split = "test") -> Table:
    model, table = MoodTransition.load(run.checkpoints), Table()
    for name, (context, labels) in {"PELD": scenes(run, split), "Persona dialogues": chats(run, split)}.items():
        guesses = {
            "ours": model(context)[1].argmax(-1),
            "repeat its last emotion": torch.cdist(context.mood, VAD).argmin(-1),
            "mirror the other speaker": context.emotions[:, 1].argmax(-1),
        }
        table |= {f"{name}: {method}": f1_scores(labels.tolist(), guess.tolist()) for method, guess in guesses.items()}
    return table
