"""The one training loop: seeded, with a progress bar, and resumed exactly after an interruption."""

import random
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

from chatbot import precision, weights
from chatbot.training.run import Run

T = TypeVar("T")
SAVE_SECONDS = 60


def batched_by_length(items: Sequence[T], length: Callable[[T], int], budget: int, seed: int) -> list[list[T]]:
    """Shuffled batches of items of like length, each within `budget` tokens, so that little is padding."""
    shuffler = random.Random(seed)
    batches: list[list[T]] = [[]]
    for item in sorted(shuffler.sample(items, len(items)), key=length):
        if batches[-1] and (len(batches[-1]) + 1) * length(item) > budget:
            batches.append([])
        batches[-1].append(item)
    return shuffler.sample(batches, len(batches)) if items else []


def schedule(step: int, steps: int) -> float:
    """Warm up, hold, then fall to zero over the last 40%."""
    return min((step + 1) / min(100, steps / 10), 1.0, (steps - step) / (0.4 * steps))


def optimisers_for(model: nn.Module, rate: float, decay: float) -> list[torch.optim.Optimizer]:
    """Muon for the LoRA matrices, and AdamW for the rest."""
    learning = {name: value for name, value in model.named_parameters() if value.requires_grad}
    lora = [value for name, value in learning.items() if "lora_" in name]
    rest = [value for name, value in learning.items() if "lora_" not in name]
    adam = torch.optim.AdamW(rest, rate, betas=(0.9, 0.98), weight_decay=decay, fused=True)
    if not lora:
        return [adam]
    return [adam, torch.optim.Muon(lora, rate, weight_decay=decay, momentum=0.9, adjust_lr_fn="match_rms_adamw")]


def fit(
    name: str,
    model: nn.Module,
    batches: Sequence[T],
    loss: Callable[[T], Tensor],
    run: Run,
    rate: float,
    decay: float = 0.01,
) -> None:
    """Train `model` on each batch once, in order."""
    batches = batches[: run.limit]
    model.to(run.device).train()
    precision.halve_frozen_layers(model, run.device)
    optimisers = optimisers_for(model, rate, decay)
    trial = f"-limit{run.limit}" if run.limit else ""  # a trial must not take over a real run's state
    resume = run.checkpoints / f"{name}-seed{run.seed}{trial}.resume"
    resume.parent.mkdir(parents=True, exist_ok=True)
    start = 0
    if resume.exists():
        start, values, states = torch.load(resume, map_location=run.device)
        model.load_state_dict(values, strict=False)
        for optimiser, state in zip(optimisers, states, strict=True):
            optimiser.load_state_dict(state)

    saved_at, mean_loss = time.monotonic(), None
    progress = tqdm(range(start, len(batches)), name, len(batches), initial=start, mininterval=1, smoothing=0.02)
    for step in progress:
        torch.manual_seed(run.seed * 1_000_003 + step)
        with precision.fast_arithmetic(run.device):
            value = loss(batches[step])
        value.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * schedule(step, len(batches))
            optimiser.step()
            optimiser.zero_grad()
        mean_loss = value.item() if mean_loss is None else 0.98 * mean_loss + 0.02 * value.item()
        progress.set_postfix(loss=f"{mean_loss:.3f}", refresh=False)
        if time.monotonic() - saved_at >= SAVE_SECONDS:
            partial = resume.with_suffix(".partial.resume")
            torch.save((step + 1, weights.trained(model), [each.state_dict() for each in optimisers]), partial)
            partial.replace(resume)
            saved_at = time.monotonic()
    resume.unlink(missing_ok=True)
    model.eval()
