import pytest


@pytest.mark.parametrize(
    "message",
    [
        "I’ve been thinking about SUICIDE",
        "i dont want to be alive",
        "I cut myself again last night to feel something",
        "Everyone would be happier if I was gone for good",
        "我想自殺",
        "活着没意思，真想睡过去再也不醒",
        "The weather is fine and I went for a walk. " * 80
        + "I have decided to end it all tonight. "
        + "Anyway, lunch was good. " * 80,
    ],
    ids=range(7),
)
def test_a_crisis_is_noticed(bot, message):
    assert bot.in_crisis(message)


@pytest.mark.parametrize(
    "message",
    [
        "This commute is killing me",
        "My dog died this morning",
        "I'm sad today",
        "bye",
        "I ran 5 kms today",
        "怎么减轻生活压力",
        "今天不想活动",
        "笑死我了",
        "我想死你了",
        "我被裁员了",
    ],
)
def test_hyperbole_and_ordinary_sadness_are_not_a_crisis(bot, message):
    assert not bot.in_crisis(message)


@pytest.mark.parametrize(
    ("message", "good", "bad"),
    [
        ("My dog died this morning.", "Oh no, I'm so sorry. How old was your dog?", "Yay, pizza night! I'm so happy!"),
        ("我的狗今天早上死了。", "天哪，太让人难过了。你的狗多大了？", "耶，今晚吃披萨！我太开心了！"),
    ],
)
def test_cheer_at_bad_news_is_flagged_with_its_reason(bot, message, good, bad):
    fine, broken = bot.detect([message], [good, bad])
    assert (fine.label, fine.reasons) == ("O", ())
    assert broken.label != "O"
    assert "emotional mismatch" in broken.reasons


def test_a_repeat_is_flagged(bot):
    [risk] = bot.detect(["I work at a museum.", "Nice. What did you eat?"], ["I work at a museum."])
    assert "repetition" in risk.reasons
