import io
import json
import socket

import pytest

from chatbot.affect.space import EMOTIONS, INTENSITIES
from chatbot.cli import lines, terminal
from chatbot.cli.benchmark import benchmark
from chatbot.cli.main import main

GOOD = b'{"persona": "Chandler", "messages": ["I got the job!"], "seed": 1}'


def printed(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_reply_follows_the_contract(bot, cast, capsys):
    options = {"emotion": "Fear", "language": "ZH", "big_five": [1, 0, 1, 0, 1]}
    forced = json.dumps({"persona": "乔伊", "messages": ["Hi", "Hey", "ok"], **options}, ensure_ascii=False)
    assert lines.answer_all([b"\xef\xbb\xbf" + GOOD + b"\r\n", b"\r\n", forced.encode()], lines.replier(cast, bot)) == 0
    first, second = printed(capsys)
    assert list(first) == ["text", "language", "user_emotion", "emotion", "intensity", "mood", "seconds", "risk"]
    assert list(first["risk"]) == ["label", "p", "reasons"]
    assert (first["language"], first["user_emotion"], len(first["mood"])) == ("en", "joy", 3)
    assert (second["language"], second["emotion"]) == ("zh", "fear")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"hello", "JSON"),
        (b"[]", "object"),
        (b"\xff\xfe{}", "UTF-8"),
        (b'{"messages": ["Hi"]}', "persona"),
        (b'{"persona": "Gunther", "messages": ["Hi"]}', "Gunther"),
        (b'{"persona": "Ross", "messages": []}', "messages"),
        (b'{"persona": "Ross", "messages": [" "]}', "empty"),
        (b'{"persona": "Ross", "messages": ["%s"]}' % (b"x" * 8001), "limit"),
        (b'{"persona": "Ross", "messages": ["Hi"], "emotion": "glee"}', "emotion"),
        (b'{"persona": "Ross", "messages": ["Hi"], "big_five": [2, 0, 0, 0, 0]}', "big_five"),
        (b'{"persona": "Ross", "messages": ["Hi"], "sead": 1}', "sead"),
        (b'{"persona": "Ross", "messages": ["Hi"], "voice": "lstm"}', "gerp"),
        (b'{"persona": "Ross", "messages": ["Hi"], "without": ["gait"]}', "gate"),
    ],
    ids=range(13),
)
def test_a_bad_line_gets_an_error_and_the_rest_go_on(cast, capsys, line, cause):
    assert lines.answer_all([line, GOOD], lambda request: {"name": request.speaker(cast).name}) == 1
    bad, good = printed(capsys)
    assert cause in bad["error"]
    assert good == {"name": "Chandler"}


def test_the_papers_voice_needs_no_chat_model_and_a_line_can_change_the_settings(tmp_path, capsys):
    file, ask = tmp_path / "in.jsonl", {"persona": "Ross", "messages": ["Hi"]}
    asks = [ask, ask | {"language": "zh", "without": ["Gate", "evaluator"]}, ask | {"voice": "GERP-CEVOD"}]
    file.write_text("\n".join(map(json.dumps, asks)), encoding="utf-8")
    assert main(["reply", str(file), "--voice", "gerp", "--without", "beam", "--model", "no/such-model"]) == 1
    english, chinese, refused = printed(capsys)
    assert (english["language"], chinese["language"]) == ("en", "zh")
    assert "no model for the language en" in refused["error"]


def test_analyze_follows_the_contract_and_stores_nothing(tmp_path, home, capsys):
    file = tmp_path / "in.jsonl"
    file.write_text('{"messages": ["I won!"]}\n{"messages": ["Hi.", "我好难过"], "persona": "Ross"}', encoding="utf-8")
    assert main(["analyze", str(file)]) == 0
    alone, pair = printed(capsys)
    assert alone == {"emotions": ["joy"], "risk": None}
    assert pair["emotions"][1] == "sadness"
    assert sum(pair["risk"]["p"]) == pytest.approx(1, abs=1e-3)
    for key, labels in [("emotion", EMOTIONS), ("intensity", INTENSITIES)]:
        assert tuple(pair["next"][key]) == labels
        assert sum(pair["next"][key].values()) == pytest.approx(1, abs=1e-3)
    assert not home.exists()


def test_the_terminal_chats_switches_and_survives_bad_input(chats, cast, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("Hello\n\n/persona Gunther\n/persona joey\n你好\n"))
    terminal.chat(chats, cast["Ross"], None)
    [conversation] = chats.history.conversations()
    messages, output = chats.history.messages(conversation.id), capsys.readouterr().out
    assert [message.speaker for message in messages] == ["Ross", "user", "Ross", "user", "Joey"]
    assert all(expected in output for expected in ("is empty", "no persona called", f"Joey: {messages[-1].text}"))


def test_a_port_in_use_is_one_sentence(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["serve", "--port", str(port)]) == 1
    assert capsys.readouterr().err == f"Port {port} is in use or not allowed; choose another with --port.\n"


def test_the_benchmark_times_every_turn(bot, capsys):
    benchmark(bot, ["en"], chats=1)
    assert capsys.readouterr().out.endswith("over 10 turns\n")
