import hashlib
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from chatbot.errors import ChatbotError
from chatbot.training.corpora import subtitles, tidy, written
from chatbot.training.download import download

FILES = {
    "dutir/情感 词汇.csv": "词语".encode(),
    "friends-srt/small-size-raw/laoyj/S01E01.srt": b"1\r\n",
    "friends-srt/small-size-raw/laoyj/S01E02.srt": b"2\r\n",
}


@pytest.fixture
def upstream(tmp_path):
    """A local server's folder, and a function that downloads from it."""
    served, sources = tmp_path / "served", tmp_path / "sources.tsv"
    listing = ["path\tsha256\taddress"]
    for path, content in FILES.items():
        (served / "repo" / path).parent.mkdir(parents=True, exist_ok=True)
        (served / "repo" / path).write_bytes(content)
        listing.append(f"{path}\t{hashlib.sha256(content).hexdigest()}\trepo/{path}")
    sources.write_text("\n".join(listing), encoding="utf-8")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield served / "repo", partial(download, tmp_path / "data", f"http://127.0.0.1:{server.server_port}", sources)
        server.shutdown()


def test_corpora_are_downloaded_and_the_subtitles_packed(upstream, tmp_path):
    upstream[1]()
    assert {path: (tmp_path / "data" / path).read_bytes() for path in FILES} == FILES
    with tarfile.open(tmp_path / "data/friends-srt/laoyj_srt.tar.gz") as archive:
        assert archive.getnames() == ["small-size-raw/laoyj/S01E01.srt", "small-size-raw/laoyj/S01E02.srt"]


def test_a_second_run_gets_only_what_is_damaged(upstream, tmp_path):
    served, get = upstream
    get()
    first, second, _ = FILES
    (served / first).unlink()
    (tmp_path / "data" / second).write_bytes(b"half")
    get()
    assert (tmp_path / "data" / second).read_bytes() == FILES[second]


def test_a_changed_or_missing_file_is_refused(upstream, tmp_path):
    served, get = upstream
    first = next(iter(FILES))
    (served / first).write_bytes(b"changed")
    with pytest.raises(ChatbotError, match="checksum"):
        get()
    (served / first).unlink()
    with pytest.raises(ChatbotError, match="status 404"):
        get()
    assert not (tmp_path / "data" / first).exists()


def test_the_written_dialogues_parse_and_cover_every_expression(cast):
    lines = written.spoken("train")
    for persona in cast.personas:
        assert len({(line.emotion, line.intensity) for line in lines if line.speaker == persona.name}) == 19


def test_every_dialogue_has_a_persona_and_a_tenth_are_held_out():
    splits = {split: written.dialogues(split) for split in ("train", "dev", "test")}
    everyone = [dialogue for dialogues in splits.values() for dialogue in dialogues]
    assert {dialogue.persona for dialogue in everyone} == set(written.personas())
    assert len(splits["test"]) / len(everyone) == pytest.approx(0.1, abs=0.01)


def test_subtitles_keep_only_one_speakers_whole_sentences(tmp_path):
    cues = ["Listen,it's late.\n听我说 很晚了", "And then...\n然后", "-Hi. -Hey.\n-嗨 -嘿", "Ask Ross.\n问罗思"]
    episode = "".join(f"1\n00:00:01,5 --> 00:00:02,50\n{cue}\n\n" for cue in cues).replace("\n", "\r\n")
    (tmp_path / subtitles.FOLDER).mkdir()
    (tmp_path / "1.srt").write_bytes(episode.encode("gb18030"))
    with tarfile.open(tmp_path / subtitles.FOLDER / subtitles.ARCHIVE, "w:gz") as archive:
        archive.add(tmp_path / "1.srt")
    assert subtitles.subtitles(tmp_path) == [("Listen, it's late.", "听我说，很晚了。")]


def test_a_malformed_dialogue_line_is_named(tmp_path):
    (tmp_path / "ross.txt").write_text("== 1\nuser glee | hi | 嗨", encoding="utf-8")
    with pytest.raises(ChatbotError, match="Line 2"):
        written.read_dialogues(tmp_path / "ross.txt")


def test_tokenised_english_is_tidied():
    assert tidy("I ’ Ve tried , but he\x92s out.Really ?") == "I've tried, but he's out. Really?"
