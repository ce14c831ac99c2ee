"""Parses the command line. Each command imports what it needs, so that help and refusals are quick."""

import argparse
import importlib
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from chatbot import paths
from chatbot.defaults import MODEL, PORT
from chatbot.errors import ChatbotError
from chatbot.text import LANGUAGES
from chatbot.voice.settings import DEFAULT, PARTS, VOICES, Settings

RECIPES = ("vocab", "recogniser", "crisis", "mood", "breakdown", "english", "chinese", "gerp")
STUDIES = ("replies", "judged")  # scored, but not trained
TUNED = ("english", "chinese", "gerp", *STUDIES)


def serve(args: argparse.Namespace) -> None:
    """Serve the chat page on this machine."""
    from chatbot.chats import Chats
    from chatbot.persona import Cast
    from chatbot.pipeline import Chatbot
    from chatbot.store.history import History
    from chatbot.web import server

    listener, cast, history = server.listen(args.port), Cast(), History()
    print("Loading the models…", file=sys.stderr)
    bot = Chatbot(args.model, _settings(args))
    bot.warm_up(cast.personas[0])
    server.serve(Chats(cast, history, bot), listener)


def chat(args: argparse.Namespace) -> None:
    """Chat in the terminal."""
    from chatbot.chats import Chats
    from chatbot.cli import terminal
    from chatbot.persona import Cast
    from chatbot.pipeline import Chatbot
    from chatbot.store.history import History

    cast = Cast()
    persona, history = cast[args.persona], History()
    print("Loading the models…", file=sys.stderr)
    bot = Chatbot(args.model, _settings(args))
    bot.warm_up(persona)
    terminal.chat(Chats(cast, history, bot), persona, args.language)


def reply(args: argparse.Namespace) -> int:
    """Write a reply for each JSON line of a file."""
    from chatbot.cli import lines
    from chatbot.persona import Cast
    from chatbot.pipeline import Chatbot

    return lines.answer_all(args.file, lines.replier(Cast(), Chatbot(args.model, _settings(args))))


def analyze(args: argparse.Namespace) -> int:
    """Give the emotions and the risk for each JSON line of a file."""
    from chatbot.cli import lines
    from chatbot.persona import Cast

    return lines.answer_all(args.file, lines.analyser(Cast()))


def benchmark(args: argparse.Namespace) -> None:
    """Time whole turns."""
    from chatbot.cli.benchmark import benchmark
    from chatbot.pipeline import Chatbot

    benchmark(Chatbot(args.model, _settings(args)), [args.language] if args.language else list(LANGUAGES), args.chats)


def data(args: argparse.Namespace) -> None:
    """Download the corpora, and check them."""
    from chatbot.training.download import download

    download(args.folder, args.mirror)


def train(args: argparse.Namespace) -> None:
    """Train one checkpoint. After an interruption, run it again to resume."""
    _run_recipe(args, "train")


def evaluate(args: argparse.Namespace) -> None:
    """Score one checkpoint on its test data."""
    _run_recipe(args, "evaluate")


def _settings(args: argparse.Namespace) -> Settings:
    return Settings(args.voice, frozenset(args.without))


def _run_recipe(args: argparse.Namespace, step: str) -> None:
    from chatbot.training.report import markdown
    from chatbot.training.run import Run

    if not args.data.is_dir():
        raise ChatbotError(f"There are no corpora in {args.data}; get them with `python -m chatbot data {args.data}`.")
    if args.split == "dev" and args.name not in TUNED:
        raise ChatbotError(f"--split dev works only for {', '.join(TUNED)}.")
    recipe = importlib.import_module(f"chatbot.training.recipes.{args.name}")
    table = getattr(recipe, step)(Run(args.data, args.out, args.model, args.seed, args.limit, args.split))
    print(markdown(table) if table else f"Saved under {args.out}.")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser("python -m chatbot", description="Chat with the six Friends, in English or Chinese.")
    subparsers = root.add_subparsers(required=True, metavar="COMMAND")
    commands = {}
    for run in (serve, chat, reply, analyze, benchmark, data, train, evaluate):
        commands[run] = subparsers.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        commands[run].set_defaults(run=run)

    commands[serve].add_argument("--port", type=int, default=PORT, help="default: %(default)s")
    commands[chat].add_argument("--persona", default="Chandler", help="default: %(default)s")
    commands[benchmark].add_argument("--chats", type=positive, default=3, help="ten-turn chats in each language")
    commands[data].add_argument("folder", type=Path)
    commands[data].add_argument("--mirror", default="https://raw.githubusercontent.com", help="default: %(default)s")
    commands[evaluate].add_argument("--split", choices=("test", "dev"), default="test", help="tune on dev only")
    commands[train].set_defaults(split="test")
    for run in (chat, benchmark):
        commands[run].add_argument("--language", type=str.lower, choices=LANGUAGES, help="use only this language")
    for run in (reply, analyze):
        commands[run].add_argument("file", type=argparse.FileType("rb"), help="JSON lines, or - for standard input")
    for run in (train, evaluate):
        commands[run].add_argument("name", choices=RECIPES if run is train else RECIPES + STUDIES)
        commands[run].add_argument("--data", type=Path, required=True, help="the corpora's folder")
        commands[run].add_argument(
            "--out", type=Path, default=paths.CHECKPOINTS.parent, help="holds checkpoints/ and vocab/"
        )
        commands[run].add_argument("--seed", type=int, default=0)
        commands[run].add_argument("--limit", type=positive, help="at most this many steps or items, for a trial")
    for run in (serve, chat, reply, benchmark):
        commands[run].add_argument(
            "--voice", type=str.lower, choices=VOICES, default=DEFAULT.voice, help="default: %(default)s"
        )
        commands[run].add_argument(
            "--without", type=str.lower, choices=PARTS, action="append", default=[], help="may be given several times"
        )
    for run in (serve, chat, reply, benchmark, train, evaluate):
        commands[run].add_argument("--model", default=MODEL, help="the chat model (default: %(default)s)")
    return root


def main(arguments: Sequence[str] | None = None) -> int:
    args = parser().parse_args(arguments)
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        return args.run(args) or 0
    except (ChatbotError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
