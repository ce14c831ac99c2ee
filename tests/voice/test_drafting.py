from chatbot.voice.brief import Candidate


def test_a_draft_that_cannot_be_said_in_chinese_gives_way_to_one_that_can(bot, brief, monkeypatch):
    voice = bot.voice("adapted")
    drafts = [Candidate("Whence cometh yon quixotic farrago of flapdoodle?", 0.9), Candidate("Do you like tea?", 0.1)]
    monkeypatch.setattr(voice.english, "speak", lambda brief: drafts)
    assert voice.speak(brief(said=["Hello"])).text == drafts[0].text
    said = voice.speak(brief(said=["你好"], language="zh"))
    assert said.english == drafts[1].text
    assert "茶" in said.text
