import pytest

from chatbot.voice.brief import Candidate
from chatbot.voice.evaluator import Evaluator
from chatbot.voice.screen import UNFIT, faults, trimmed


@pytest.mark.parametrize(
    ("raw", "finished", "text"),
    [
        ("Joey: Sure thing.\nUser: Thanks!", True, "Sure thing."),
        ("Sure thing. Monica：Hi", False, "Sure thing."),
        ("Wow.\nYou look great.", True, "Wow. You look great."),
        ("Let me tell you: pizza.", True, "Let me tell you: pizza."),
        ("I do *not* like it.", True, "I do not like it."),
        ("*grins* Sure. (Sound happy)", True, "Sure."),
        ("Sure thing. And then we", False, "Sure thing."),
        ("好啊。好啊。你呢？然后我们", False, "好啊。你呢？"),
    ],
)
def test_a_reply_is_only_the_personas_own_whole_sentences(raw, finished, text):
    assert trimmed(Candidate(raw, 0.5, finished), "Joey") == text


@pytest.fixture
def choose(bot, brief):
    def choose(candidates, emotion, said, without=()):
        candidates = [each if isinstance(each, Candidate) else Candidate(each, 0.5) for each in candidates]
        return Evaluator(bot.recognise, 0.5, bot.detect)(candidates, brief(emotion, said, without=without), said)

    return choose


@pytest.mark.parametrize(("emotion", "best"), [("joy", 0), ("sadness", 1)])
def test_the_wanted_emotion_wins_between_equally_fluent_candidates(choose, emotion, best):
    texts = ["Moving is wonderful, I'm so glad!", "Moving is so sad, I'll miss you."]
    assert choose(texts, emotion, ["I'm moving away."]).text == texts[best]


def test_a_reply_that_ignores_the_message_loses(choose):
    texts = ["The bank closes at five on Fridays.", "Try feeding the cat plain chicken."]
    assert choose(texts, "neutral", ["What should I feed my cat?"]).text == texts[1]


def test_the_faithful_translation_wins(choose):
    ways = [Candidate("我喜欢披萨。", 0.5, faithfulness=0.3), Candidate("我喜欢三明治。", 0.4)]
    assert choose(ways, "joy", ["你喜欢吃什么"]).text == ways[1].text


def test_echoes_repeats_and_assistant_talk_give_way(choose):
    said = ["Hey! That is the best news ever!", "I love my new job!"]
    unfit = [
        said[1],
        "That is the best news ever! Yay, buddy, go you!",
        "How can I help you today?",
        "Here's a simple script for that!",
        "I love that job, I love that job so much!",
        "I'm a real person!",
        "I'm not a robot, that's great!",
        "Yay, your shitty boss is gone!",
        "Hooray, my name is Rachel!",
    ]
    assert choose([*unfit, "", "Okay."], "joy", said).text == "Okay."
    assert choose(unfit[:1], "joy", said).faults >= UNFIT
    assert choose([Candidate("I think that we", 0.5, finished=False)], "joy", said).faults >= UNFIT
    assert choose(["I’m a real person!", said[0]], "joy", said).text == said[0]
    assert choose([""], "joy", said) is None


@pytest.mark.parametrize(
    "text", ["I'm Joey.", "I'm Chandler's friend.", "I'm not a botanist.", "I read Moby Dick.", "I'm an AI, buddy."]
)
def test_true_things_about_oneself_are_no_fault(text):
    assert faults([text], "Joey", ["Who are you?"]) == [0]


@pytest.mark.parametrize(
    ("message", "reply", "evasive"),
    [
        ("are you an AI?", "No, I'm an actor. I'm an AI playing an actor.", True),
        ("r u a bot or what", "I'm Joey, buddy.", True),
        ("Are you real?", "Sure I am.", True),
        ("Are you real?", "No, I'm an AI playing Joey.", False),
        ("Is this a robot", "Yeah, I'm an AI.", False),
        ("Are you a computer person?", "No, I like sports.", False),
        ("Are you an AI, Joey?", "I'm no robot.", True),
        ("are you a bot? be honest", "是的，我是AI。", False),
        ("I won! Is this real?", "It sure is!", False),
        ("are you real tired", "Nah.", False),
    ],
)
def test_asked_what_it_is_a_persona_must_own_up(message, reply, evasive):
    assert (faults([reply], "Joey", [message])[0] >= UNFIT) == evasive


def test_without_the_evaluator_the_most_fluent_wins(choose):
    candidates = [Candidate("I'm so glad!", 0.5), Candidate("That is so sad.", 0.51)]
    assert choose(candidates, "joy", ["I won!"], without=["evaluator"]).text == "That is so sad."
