import base64

import pytest
from chats import ScriptedChat, serving
from takes import gliding

from motionupg.describing.chat import CachedChat, Message, PromptTooLongError, open_chat
from motionupg.describing.endpoint_chat import EndpointChat
from motionupg.describing.frames import frame_sheet
from motionupg.describing.local_chat import LocalChat

HELLO = [Message("user", "hello")]
KEY = "not-a-real-key"


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_an_endpoint_gets_a_chat_completion_request(ending):
    with serving(lambda body: " hi ") as (url, requests):
        assert open_chat("big", url + ending)(HELLO, seed=3, temperature=0.5) == "hi"
    messages = [{"role": "user", "content": "hello"}]
    sent = {"model": "big", "messages": messages, "seed": 3, "temperature": 0.5}
    assert requests == [{"path": "/v1/chat/completions", "key": f"Bearer {KEY}", **sent}]


def test_a_picture_is_sent_as_a_data_url():
    with serving(lambda body: "hi") as (url, requests):
        open_chat("big", url, vision=True)([Message("user", "look", b"png")])
    picture, text = requests[0]["messages"][0]["content"]
    assert picture["image_url"]["url"] == "data:image/png;base64," + base64.b64encode(b"png").decode()
    assert text == {"type": "text", "text": "look"}


def test_a_busy_endpoint_is_asked_again_after_the_pause_it_wants(monkeypatch):
    pauses, replies = [], iter([(429, {"Retry-After": "7"}, ""), (503, {}, ""), "hi"])
    monkeypatch.setattr("motionupg.describing.endpoint_chat.time.sleep", pauses.append)
    with serving(lambda body: next(replies)) as (url, _):
        assert EndpointChat("big", url)(HELLO) == "hi"
    assert pauses == [7, 2]


def test_a_setting_that_the_endpoint_refuses_is_left_out_from_then_on():
    with serving(lambda body: (400, {}, "unknown field: seed") if "seed" in body else "hi") as (url, requests):
        chat = EndpointChat("big", url)
        assert [chat(HELLO), chat(HELLO)] == ["hi", "hi"]
    assert len(requests) == 3


@pytest.mark.parametrize(
    "reply, cause, asked",
    [
        ((401, {}, f"bad key {KEY}"), "401.*check OPENAI_API_KEY", 1),
        ((500, {}, "down"), "500: down", 3),
        ((302, {"Location": "/elsewhere"}, ""), "302", 1),
        ((200, {}, "<html>"), "did not answer with a chat completion", 1),
    ],
)
def test_a_failure_names_its_cause_and_never_the_key(reply, cause, asked):
    with serving(lambda body: reply) as (url, requests), pytest.raises(ValueError, match=cause) as error:
        EndpointChat("big", url, retries=2, pause=0)(HELLO)
    assert KEY not in str(error.value)
    assert len(requests) == asked


@pytest.mark.parametrize("endpoint", ["", "localhost:8000", "file:///tmp/x"])
def test_an_endpoint_must_be_a_web_address(endpoint):
    with pytest.raises(ValueError, match="http or https"):
        open_chat("big", endpoint)


def test_the_cache_answers_only_the_same_request(tmp_path):
    chat = ScriptedChat("a", "b", "c", "d")
    assert CachedChat(chat, tmp_path)(HELLO) == CachedChat(chat, tmp_path)(HELLO) == "a"
    assert CachedChat(chat, tmp_path)(HELLO, seed=1) == "b"
    assert CachedChat(chat, tmp_path)([Message("user", "hello", b"png")]) == "c"
    chat.name = "another"
    assert CachedChat(chat, tmp_path)(HELLO) == "d"


def test_the_key_is_never_cached(tmp_path):
    with serving(lambda body: f"you sent {KEY}") as (url, _):
        CachedChat(open_chat("big", url), tmp_path)(HELLO)
    assert [path.read_text() for path in tmp_path.rglob("*.txt")] == ["you sent [key]"]


@pytest.fixture(scope="module")
def parts():
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import LlamaConfig, PreTrainedTokenizerFast

    words = ["?", "<end>", "<image>", "hello", *"abcdefghij"]
    words_only = Tokenizer(models.WordLevel({word: index for index, word in enumerate(words)}, "?"))
    words_only.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=words_only, eos_token="<end>")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    return tokenizer, LlamaConfig(vocab_size=len(words), max_position_embeddings=64, eos_token_id=None, **sizes), sizes


@pytest.fixture(scope="module")
def local(parts, tmp_path_factory):
    from transformers import LlamaForCausalLM

    tokenizer, config, _ = parts
    folder = tmp_path_factory.mktemp("model")
    tokenizer.chat_template = "{% for turn in messages %}{{ turn.content }} <end> {% endfor %}"
    tokenizer.save_pretrained(folder)
    LlamaForCausalLM(config).save_pretrained(folder)
    return open_chat(str(folder))


def test_a_local_model_follows_its_seed_and_leaves_the_global_one_alone(local):
    import torch

    state = torch.get_rng_state()
    first, again, other = (local(HELLO, seed=seed, temperature=1.0, max_tokens=20) for seed in (0, 0, 1))
    assert first == again != other
    assert torch.equal(state, torch.get_rng_state())


def test_a_marker_in_the_words_does_not_end_the_turn(local, monkeypatch):
    prompts = []
    monkeypatch.setattr(local.model, "generate", lambda input_ids, **rest: prompts.append(input_ids) or input_ids)
    local([Message("user", "a <end> b")], max_tokens=1)
    assert prompts[0][0].tolist().count(local.tokenizer.eos_token_id) == 1


def test_a_prompt_too_long_for_the_model_is_refused(local):
    with pytest.raises(PromptTooLongError, match="holds 64"):
        local([Message("user", "a " * 60)], max_tokens=10)


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(ValueError, match="cannot load the language model"):
        open_chat(str(tmp_path))


def test_a_local_vision_model_gets_the_frames(parts, tmp_path):
    import transformers

    tokenizer, config, sizes = parts
    tokenizer.add_special_tokens({"extra_special_tokens": ["<image>"]})
    template = (
        "{% for turn in messages %}{% for item in turn.content %}{{ item.text or '<image>' }} {% endfor %}{% endfor %}"
    )
    pictures = transformers.CLIPImageProcessorPil(size={"shortest_edge": 16}, crop_size={"height": 16, "width": 16})
    transformers.LlavaProcessor(
        pictures, tokenizer, 8, "default", template, num_additional_image_tokens=1
    ).save_pretrained(tmp_path)
    eye = transformers.CLIPVisionConfig(image_size=16, patch_size=8, **sizes)
    llava = transformers.LlavaConfig(vision_config=eye, text_config=config, image_token_index=2)
    transformers.LlavaForConditionalGeneration(llava).save_pretrained(tmp_path)

    chat, seen = LocalChat.from_pretrained(str(tmp_path)), []
    chat.model.model.vision_tower.register_forward_hook(lambda *args: seen.append(True))
    chat([Message("user", "hello", frame_sheet(gliding(20)))], max_tokens=1)
    assert chat.sees and seen
