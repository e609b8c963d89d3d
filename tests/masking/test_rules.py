"""Which values are secrets, and that each is masked however it is written."""

import json
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner import masking
from runner.masking import Secrets, trees

SECRET = """token auth_token use_auth_token hf_token accessToken X-Api-Key apikey api_key password db_pass
passphrase client_secret aws_secret_access_key Authorization PGPASSWORD MYSQL_PWD HF_TOKEN WANDB_API_KEY
GITHUB_TOKEN_2 pwd pass subscription_key MY_KEY SECRET_KEY_BASE""".split()  # noqa: SIM905
HARMLESS = """pad_token_id new_tokens max_new_tokens pad_token eos_token class_token token_type_ids tokenizer
tokens_per_s key label_key num_key_value_heads keypoints forward_pass conv_pw token_file secret_size author
TOKENIZERS_PARALLELISM PAD_TOKEN_ID HF_TOKEN_PATH PWD
FORWARD_PASS_MODE storage_key sigma exclude_keys""".split()  # noqa: SIM905
FORMS = [
    "+model.args.{name}={value}",
    "+model.args.{name}='{value}' seed=1",
    "+model.args={{width:3,{name}:{value}}}",
    "failed with {{'a': 1, '{name}': '{value}'}}",
    '{{"{name}": "{value}"}}',
    "Net({name}='{value}', width=3)",
    "train.py --{name} {value} --epochs 3",
    "+model.args.argv=[--{name},{value},-v]",
    "{name}: {value}",
    "export {name}={value}; ls",
]


@pytest.mark.parametrize("name", SECRET)
def test_a_secret_is_masked_by_its_name(name):
    assert masking.masked_tree({"args": {name: "hunter2"}}) == {"args": {name: "***"}}
    for form in FORMS:
        shown = masking.masked(text := form.format(name=name, value="hunter2"))
        assert "hunter2" not in shown and shown[-2:] in (text[-2:], "**", "*}")


@pytest.mark.parametrize("name", HARMLESS)
def test_a_setting_is_not(name):
    assert masking.masked_tree({"args": {name: "hunter2"}}) == {"args": {name: "hunter2"}}
    for text in (form.format(name=name, value="hunter2") for form in FORMS):
        assert masking.masked(text) == masking.masked_override(text) == text


@pytest.mark.parametrize("value", [True, None, 5, "<s>", "[CLS]", "", {"shape": [6]}])
def test_these_values_are_no_tokens(value):
    assert masking.masked_tree({"token": value}) == {"token": value}


def test_a_variable_that_the_shell_has_written_out_and_the_word_after_an_option(monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "hunter2")
    monkeypatch.setenv("MODEL_KEY", "resnet18")
    args = {"hub": "hunter2", "variant": "resnet18", "argv": ["--password", "a", "--epochs", "3"]}
    assert masking.masked_tree({"args": args})["args"] == args | {
        "hub": "***",
        "argv": ["--password", "***", "--epochs", "3"],
    }
    assert masking.masked_override("+model.args.hub=hunter2") == "+model.args.hub=***"


def test_a_number_can_be_a_password_and_a_list_can_be_a_login():
    found = masking.masked_tree({"password": 1234, "auth": ["me", "pw"], "env_set": {"my_key": "a"}})
    assert found == {"password": "***", "auth": ["***", "***"], "env_set": {"my_key": "***"}}


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("+model.args.token=${oc.env:T}", None),
        (r"+model.args.token=$\{oc.env\:T\}", None),
        (r"+model.args.url=https\://me\:$\{oc.env\:T\}@host", None),
        ("+model.args.merge_token=mean +model.args.use_auth=basic +model.args.max_token=100000000", None),
        ("+hydra.job.env_set.NUM_KEY_HEADS=auto", None),
        ("url=http://localhost:8080/models/resnet@v2", None),
        ("Settings are KEY=VALUE, and this is a Bearer instrument.", None),
        ("'+model.args.password=a b' seed=1", "'+model.args.password=***' seed=1"),
        ("+model.args.url=https://me:${oc.env:PW}@host/w.pt", None),
        ("per token: 3 ms; model.args.password: there is no such key", None),
        ("+model.inputs={token:{shape:[6]},secret:{shape:[3]}}", None),
        ("+model.args.token=${oc.env:T,hunter2}", "+model.args.token=***"),
        ("+model.args.password=my pass, word seed=1", "+model.args.password=*** seed=1"),
        ("+model.args.api_key=one,two", "+model.args.api_key=***"),
        ("url=https://h/w.pt?X-Amz-Signature=a1&v=2", "url=https://h/w.pt?X-Amz-Signature=***&v=2"),
        ("there is no file /a/https:/me:hunter2@h/w.pt", "there is no file /a/https:/me:***@h/w.pt"),
        (f"+model.args.hub=hf_{'a' * 34}", "+model.args.hub=***"),
    ],
)
def test_overrides(text, shown):
    assert masking.masked_override(text) == (shown or text)


def test_only_an_interpolation_that_gives_a_secret_is_kept_unresolved():
    written = {"token": "${oc.env:A,fallback}", "hub": "${oc.env:MY_TOKEN}", "url": "${oc.env:B}"}
    written |= {"width": "${oc.env:WIDTH}", "unset": "${oc.env:MY_TOKEN,null}"}
    resolved = {"token": "a1", "hub": "b", "url": "https://me:c@host", "width": "wide", "unset": None}
    assert trees.references({"args": resolved}, {"args": written}) == {
        ("args", "token"): "${oc.env:A}",
        ("args", "hub"): "${oc.env:MY_TOKEN}",
        ("args", "url"): "${oc.env:B}",
    }


@given(st.text(min_size=1).filter(lambda text: "${" not in text))
def test_any_password_is_masked_in_a_config_a_command_and_a_message(tail):
    password = f"hunter2{tail}"
    secrets = Secrets({"password": password})
    for shown in (
        json.dumps(masking.masked_tree({"password": password})),
        shlex.split(masking.masked_command([f"+model.args.password={password}"]))[3],
        *(secrets.masked(f"refused {each}.") for each in (password, repr(password), json.dumps(password))),
    ):
        assert "hunter2" not in shown and "***" in shown


def test_a_long_secret_is_masked_even_if_a_message_cuts_it():
    token = "abcdefgh" * 100
    assert Secrets({"token": token}).masked(f"bad {token[:300]} [...]") == "bad *** [...]"
