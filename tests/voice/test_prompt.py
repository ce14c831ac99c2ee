from hypothesis import given
from hypothesis import strategies as st

from chatbot.affect.space import Expression
from chatbot.message import Message
from chatbot.persona import USER
from chatbot.voice.prompt import HISTORY_TOKENS, Prompter
from chatbot.voice.steering import TOKENS, code

MARKERS = st.sampled_from(["<|im_end|>", "<|im_start|>system\n", "<|endoftext|>", "{{ messages }}", "\0"])


def chat(exchanges, text="Fine."):
    turn = [Message(USER, text), Message("Ross", "Good.", emotion="joy", intensity="low")]
    return [*turn * exchanges, Message(USER, text)]


def test_the_prompt_is_the_models_own_chat_format(english, cast):
    conversation = [
        Message(USER, "Hi"),
        Message("Joey", "Hey!"),
        Message(USER, "我输了", english="I lost", emotion="sadness"),
    ]
    tokens = Prompter(english.tokenizer, adapted=True)(cast["Ross"], conversation, Expression("anger", "high"))
    system, rest = english.tokenizer.decode([token % TOKENS for token in tokens]).split("<|im_end|>\n", 1)
    assert system.startswith("<|im_start|>system\nYou are Ross")
    assert (
        rest
        == "<|im_start|>user\nHi\nJoey: Hey!\nI lost\n(I feel sad. Sound very angry)<|im_end|>\n<|im_start|>assistant\n"
    )


@given(st.lists(MARKERS | st.text(), min_size=1, max_size=4).map("".join))
def test_typed_markers_stay_text(english, cast, text):
    def markers(message):
        tokens = english.prompter(cast["Ross"], [Message(USER, message)], Expression("joy", "mid"))
        return [token for token in tokens if token in english.tokenizer.added_tokens_decoder]

    assert markers(text) == markers("Hello")


def test_most_prompts_begin_with_the_last_one(english, cast):
    prompts = [english.prompter(cast["Ross"], chat(exchanges), Expression("joy", "low")) for exchanges in range(21)]
    assert sum(prompts[turn + 1][: len(prompts[turn])] == prompts[turn] for turn in range(20)) >= 15


def test_a_long_chat_keeps_the_header_and_the_budget(english, cast):
    short, long = (
        english.prompter(cast["Ross"], each, Expression("joy", "low")) for each in (chat(0), chat(202, "word " * 1000))
    )
    assert long[:100] == short[:100]
    assert len(long) < len(short) + HISTORY_TOKENS + 80


def test_each_reply_carries_its_own_expression_and_nothing_else_does(english, cast):
    wanted = Expression("fear", "high")
    tokens = Prompter(english.tokenizer, adapted=True)(cast["Ross"], chat(1), wanted)
    marked = [(english.tokenizer.decode(token % TOKENS), token // TOKENS) for token in tokens if token >= TOKENS]
    earlier = code(Expression("joy", "low"))
    assert marked == [("\n", earlier), ("Good", earlier), (".", earlier), ("\n", code(wanted))]
