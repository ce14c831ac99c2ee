import shutil
import threading
from contextlib import contextmanager

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from chatbot.chats import Chats
from chatbot.message import Message, Risk
from chatbot.persona import USER
from chatbot.store.history import History
from chatbot.web import server

expect.set_options(timeout=60_000)


@contextmanager
def serving(chats):
    listener = server.listen(0)
    running = uvicorn.Server(uvicorn.Config(server.application(chats), log_level="error", timeout_graceful_shutdown=1))
    thread = threading.Thread(target=running.run, args=([listener],))
    thread.start()
    try:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    finally:
        running.should_exit = True
        thread.join()


@pytest.fixture
def url(chats):
    with serving(chats) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    with browser.new_context(locale="en-US") as context:
        yield context.new_page()


def visit(page, url):
    page.goto(url)
    expect(page.locator("#chat .said").first).to_be_visible()


def send(page, text):
    page.get_by_label("Message").and_(page.locator("textarea, input")).fill(text)
    page.keyboard.press("Enter")


def test_chat_switch_reload_and_restart(page, chats, cast, bot):
    said, replies = page.locator("#chat .said"), page.locator("#chat .expression")
    with serving(chats) as url:
        visit(page, url)
        page.get_by_text("Joey 乔伊").click()
        expect(said).to_have_text([cast["Joey"].greeting.en])
        send(page, "I got the job!")
        expect(replies).to_contain_text(["joy · "])
        page.get_by_text("Monica 莫妮卡").click()
        send(page, "我今天很难过")
        expect(replies).to_contain_text(["joy · ", "难过 · "])
        expect(page.locator("#chat .speaker")).to_have_text(["Joey", "Joey", "莫妮卡"])
        transcript = said.all_inner_texts()
        page.reload()
        expect(said).to_have_text(transcript)
    with serving(Chats(cast, History(), bot)) as url:
        visit(page, url)
        expect(said).to_have_text(transcript)
        page.get_by_role("button", name="New chat").click()
        expect(said).to_have_text([cast["Monica"].greeting.en])
        page.locator("#conversations").get_by_text("I got the job!").click()
        expect(said).to_have_text(transcript)


def test_text_shows_as_typed_and_nothing_loads_from_elsewhere(page, url):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    visit(page, url)
    text = f"<sigh> $5 or $6 **b** ![x]({url}/beacon.png) <img src=beacon.png> &amp; <think>a</think> `c`"
    send(page, text)
    expect(page.locator("#chat .expression")).to_have_count(1)
    assert page.locator("#chat .said").nth(1).inner_text() == text
    assert [each for each in requested if "beacon" in each or not each.startswith((url, "data:", "blob:"))] == []


def test_a_refused_message_stays_in_the_box(page, url, chats):
    visit(page, url)
    send(page, "")
    expect(page.get_by_text("The message is empty")).to_be_visible()
    send(page, "x" * 8001)
    expect(page.get_by_text("the limit is 8,000")).to_be_visible()
    expect(page.locator("#message textarea")).to_have_value("x" * 8001)
    assert chats.history.conversations() == []


def test_enter_that_confirms_ime_text_does_not_send(page, url, chats):
    visit(page, url)
    page.locator("#message textarea").click()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "ni", "selectionStart": 2, "selectionEnd": 2})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    keyboard.send("Input.insertText", {"text": "你好"})
    expect(page.locator("#message textarea")).to_have_value("你好")
    page.keyboard.press("Enter")
    expect(page.locator("#chat .expression")).to_have_count(1)
    assert [conversation.title for conversation in chats.history.conversations()] == ["你好"]


def test_a_reply_lands_in_the_chat_it_was_asked_in(page, url, chats, bot, monkeypatch):
    release, real_reply = threading.Event(), bot.reply
    monkeypatch.setattr(bot, "reply", lambda *args: release.wait(60) and real_reply(*args))
    visit(page, url)
    send(page, "First chat")
    expect(page.locator("#chat .typing")).to_be_visible()
    page.get_by_role("button", name="New chat").click()
    expect(page.locator("#chat .said")).to_have_count(1)
    send(page, "Second chat")
    expect(page.locator("#chat .typing")).to_be_visible()
    release.set()
    expect(page.locator("#chat .expression")).to_have_count(1)
    expect(page.locator("#chat .said").nth(1)).to_have_text("Second chat")
    assert [len(chats.history.messages(each.id)) for each in chats.history.conversations()] == [3, 3]


def test_a_risky_reply_is_flagged_with_its_reason(page, url, chats, cast):
    asked = Message(USER, "Hello")
    chat = chats.history.ask(None, cast["Ross"].greet("en"), asked, None)
    chats.history.answer(chat, asked, Message("Ross", "Sand.", "en", risk=Risk("X", (0.1, 0.2, 0.7), ("off topic",))))
    visit(page, url)
    expect(page.locator("#chat .risk")).to_have_text("⚠ Risky reply: off topic")


def test_other_sites_are_refused(url):
    assert httpx.get(f"{url}/config", timeout=60).status_code == 200
    assert httpx.get(f"{url}/config", headers={"Host": "example.test"}).status_code == 400
    assert httpx.get(f"{url}/config", headers={"Origin": "http://example.test"}).status_code == 403
