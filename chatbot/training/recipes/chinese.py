"""The Chinese decoder: one more stage in both directions, moving from public dialogue to the project's own."""

import random
from collections.abc import Sequence

import sacrebleu
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from tqdm import tqdm

from chatbot.text import LANGUAGES, Language, other
from chatbot.training import loop, stages
from chatbot.training.corpora import parallel
from chatbot.training.corpora.parallel import Parallel
from chatbot.training.report import Table
from chatbot.training.run import Run
from chatbot.voice import steering
from chatbot.voice.chinese import ChineseDecoder, chinese_emotion_tokens
from chatbot.voice.glossary import Glossary, faithfulness
from chatbot.voice.prefix_lm import Example, PrefixLM

PUBLIC_SENTENCES, OWN_SENTENCES = 2000, 28_000  # in each direction, in one stage
FAITHFUL_SUBTITLE = 0.8
BATCH_TOKENS = 1024
LONGEST = 36  # pieces; the decoder is given one sentence at a time
RATE = 1e-3
TEST_SENTENCES = 80

Batch = tuple[Language, list[Example]]


def batches(
    model: PrefixLM, glossary: Glossary, bitext: Sequence[Parallel], target: Language, seed: int
) -> list[Batch]:
    sources = model.pieces([glossary.hinted(getattr(pair, other(target))) for pair in bitext])
    targets = model.pieces([getattr(pair, target) for pair in bitext])
    examples = [
        Example(
            model.prefix(source, target),
            [*written, model.tokenizer.eos_token_id],
            steering.code(pair.expression if target == "zh" else None),
        )
        for pair, source, written in zip(bitext, sources, targets, strict=True)
        if len(written) <= LONGEST and len(source) <= 2 * LONGEST
    ]
    grouped = loop.batched_by_length(examples, lambda each: len(each.prefix) + 2 * len(each.target), BATCH_TOKENS, seed)
    return [(target, batch) for batch in grouped]


def plan(model: PrefixLM, run: Run, done: int) -> list[Batch]:
    glossaries = {code: Glossary(code) for code in LANGUAGES}
    loose = parallel.subtitled(run.data)
    general = parallel.public(run.data, "train")
    general += [pair for pair in loose if faithfulness(pair.en, pair.zh, glossaries) >= FAITHFUL_SUBTITLE]
    own = {"en": parallel.messages("train"), "zh": parallel.replies("train")}
    mixer, timed = random.Random(run.seed + done), []
    for offset, target in enumerate(LANGUAGES):
        public = stages.share(general, PUBLIC_SENTENCES, done, run.seed + offset)
        chat = stages.share(own[target], OWN_SENTENCES, done, run.seed)
        for bitext, peak in ((public, 0.0), (chat, 1.0)):  # public text thins out as the stage goes on
            grouped = batches(model, glossaries[other(target)], bitext, target, run.seed + done)
            timed += [(mixer.triangular(0, 1, peak), batch) for batch in grouped]
    return [batch for _, batch in sorted(timed, key=lambda item: item[0])]


def train(run: Run) -> None:
    torch.manual_seed(run.seed)
    model, file = PrefixLM(), run.checkpoints / "chinese.safetensors"
    members = chinese_emotion_tokens(model.tokenizer, run.word_lists)
    model.steer.start_from(model.body.embeddings.word_embeddings.weight, members)
    done, saved = stages.begin(model, file)
    planned = plan(model, run, done)
    vocabularies = {}
    for target in LANGUAGES:
        written = [piece for code, batch in planned if code == target for example in batch for piece in example.target]
        earlier = saved[f"vocabulary.{target}"].tolist() if done else []
        vocabularies[f"vocabulary.{target}"] = torch.tensor(written + earlier).unique().to(run.device)
    members = members.to(run.device)

    def loss(batch: Batch) -> Tensor:
        target, examples = batch
        vocabulary, hidden = vocabularies[f"vocabulary.{target}"], model.teacher_forced(examples)
        pieces, codes = vocabulary.new_tensor(
            [(piece, each.expression) for each in examples for piece in each.target]
        ).T
        logits = model.logits(hidden, model.output_layer(vocabulary))
        likelihood = cross_entropy(logits, torch.searchsorted(vocabulary, pieces.contiguous()))
        if not (emotional := codes != steering.UNSTEERED).any():
            return likelihood
        return likelihood + model.gate.loss(hidden[emotional], members[steering.emotion_rows(codes), pieces][emotional])

    loop.fit(f"chinese-stage{done + 1}", model, planned, loss, run, RATE)
    stages.end(model, file, done, vocabularies)


def evaluate(run: Run) -> Table:
    """sacreBLEU and chrF on held-out sentences, decoded as in a chat."""
    decoder = ChineseDecoder(run.checkpoints)
    general = parallel.public(run.data, run.split)
    tests: dict[str, tuple[list[Parallel], Language]] = {
        "Public dialogue, into English": (general, "en"),
        "Public dialogue, into Chinese": (general, "zh"),
        "Model-written messages, into English": (parallel.messages(run.split), "en"),
        "Model-written replies, into Chinese": (parallel.replies(run.split), "zh"),
    }
    trained = parallel.public(run.data, "train") + parallel.messages("train") + parallel.replies("train")
    seen = {side for pair in trained + parallel.subtitled(run.data) for side in (pair.en, pair.zh)}
    table = {}
    for name, (bitext, target) in tests.items():
        unseen = [pair for pair in bitext if seen.isdisjoint((pair.en, pair.zh))]
        chosen = random.Random(0).sample(unseen, min(run.at_most(TEST_SENTENCES), len(unseen)))
        references = [getattr(pair, target) for pair in chosen]
        outputs = [decoder.translate(getattr(pair, other(target)), target)[0].text for pair in tqdm(chosen, name)]
        bleu = sacrebleu.BLEU(lowercase=True, tokenize="zh" if target == "zh" else "13a")
        table[name] = {
            "items": len(outputs),
            "BLEU": bleu.corpus_score(outputs, [references]).score,
            "chrF": sacrebleu.CHRF(lowercase=True).corpus_score(outputs, [references]).score,
        }
        print(f"{name}: {bleu.get_signature()}")
    return table
