"""The chat page. The database is the source of truth: each event ends by drawing the page from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gradio as gr

from chatbot.chats import Chats
from chatbot.errors import ChatbotError
from chatbot.message import Message
from chatbot.text import Language
from chatbot.web import render

TITLE = "Friends Chatbot"
NOTICE = (
    "An unofficial fan and research project. The replies come from an AI. 非官方的同人研究项目，回复由人工智能生成。"
)
LANGUAGES: dict[str, Language | None] = {"Auto 自动": None, "English": "en", "中文": "zh"}
AUTO = next(iter(LANGUAGES))
KEEP_IN_ADDRESS = "id => history.replaceState(null, '', '?chat=' + id)"  # so that a reload opens the same chat


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except ChatbotError as error:
        raise gr.Error(render.escaped(str(error)), print_exception=False) from error


class Handlers:
    """A conversation's id is "" until its first message is sent."""

    def __init__(self, chats: Chats) -> None:
        self._chats, self._cast, self._history = chats, chats.cast, chats.history

    def _greeting(self, name: str, language: str, request: gr.Request) -> Message:
        browser: Language = "zh" if request.headers.get("accept-language", "").startswith("zh") else "en"
        return self._cast[name].greet(LANGUAGES[language] or browser)

    @errors_shown()
    def draw(self, conversation_id: str, name: str, language: str, request: gr.Request) -> tuple[Any, ...]:
        typing = self._chats.is_typing(conversation_id)
        messages = self._history.messages(conversation_id) or [self._greeting(name, language, request)]
        names = {persona.name: persona.name_zh for persona in self._cast.personas}
        bubbles = [render.bubble(message, names) for message in messages] + [render.typing(name)] * typing
        listed = {each.id: f"{each.persona}: {each.title}" for each in self._history.conversations()}
        choices = [(label, key) for key, label in listed.items()]
        return (
            bubbles,
            render.card(self._cast[name]),
            gr.update(choices=choices, value=conversation_id if conversation_id in listed else None),
        )

    @errors_shown()
    def send(self, text: str, conversation_id: str, name: str, language: str, request: gr.Request) -> tuple[str, str]:
        return "", self._chats.send(conversation_id, self._greeting(name, language, request), text, LANGUAGES[language])

    @errors_shown()
    def wait(self, conversation_id: str) -> None:
        self._chats.wait(conversation_id)

    @errors_shown()
    def open(self, conversation_id: str) -> tuple[Any, ...]:
        conversation = self._history.conversation(conversation_id)
        if conversation is None:
            return "", gr.skip(), gr.skip()
        language = next(label for label, code in LANGUAGES.items() if code == conversation.language)
        if all(persona.name != conversation.persona for persona in self._cast.personas):
            return (
                conversation_id,
                gr.skip(),
                language,
            )  # its persona's file is gone, but the chat is still theirs to read
        self._chats.resume(conversation_id)
        return conversation_id, conversation.persona, language

    @errors_shown()
    def load(self, request: gr.Request) -> tuple[Any, ...]:
        latest = next((conversation.id for conversation in self._history.conversations()), "")
        return self.open(request.query_params.get("chat", latest))


def build(chats: Chats) -> gr.Blocks:
    handlers = Handlers(chats)
    names = [(f"{persona.name} {persona.name_zh}", persona.name) for persona in chats.cast.personas]
    with gr.Blocks(title=TITLE, analytics_enabled=False) as page:
        current = gr.Textbox("", visible="hidden")
        with gr.Row():
            with gr.Column(scale=1, min_width=240, elem_id="side"):
                gr.Markdown(f"## {TITLE}")
                new = gr.Button("New chat 新对话")
                language = gr.Radio(list(LANGUAGES), value=AUTO, label="Reply in 回复语言")
                listing = gr.Radio([], label="Conversations 历史对话", elem_id="conversations")
                gr.HTML(f'<p class="notice">{NOTICE}</p>')
            with gr.Column(scale=3):
                persona = gr.Radio(names, value=names[0][1], label="Persona", container=False, elem_id="personas")
                card = gr.HTML()
                chat = gr.Chatbot(
                    show_label=False,
                    height="66vh",
                    latex_delimiters=[],
                    buttons=[],
                    group_consecutive_messages=False,
                    elem_id="chat",
                )
                box = gr.Textbox(
                    placeholder="Say something… 说点什么…",
                    label="Message",
                    show_label=False,
                    submit_btn=True,
                    autofocus=True,
                    elem_id="message",
                )

        quiet: dict[str, Any] = {"show_progress": "hidden", "concurrency_limit": None, "api_visibility": "private"}
        settings = [current, persona, language]
        drawing: dict[str, Any] = {"fn": handlers.draw, "inputs": settings, "outputs": [chat, card, listing], **quiet}
        for event in (
            box.submit(handlers.send, [box, *settings], [box, current], **quiet),
            listing.input(handlers.open, listing, settings, **quiet),
            page.load(handlers.load, None, settings, **quiet),
        ):
            event.success(**drawing).then(handlers.wait, current, trigger_mode="multiple", **quiet).then(**drawing)
        new.click(lambda: "", None, current, **quiet).then(**drawing)
        gr.on([persona.input, language.input], trigger_mode="always_last", **drawing)
        current.change(None, current, js=KEEP_IN_ADDRESS)
    return page
