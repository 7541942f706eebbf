"""A file that a person writes means the same however it was saved."""

import json

import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st
from support.properties import CASES, JSON, SAVERS, WESTERN, examples, made_of

from truegreen import UsageError
from truegreen.agents import hook_settings
from truegreen.agents.registry import protocol_for
from truegreen.api.worker import read_template
from truegreen.batch import spec
from truegreen.cli.options import read_goal
from truegreen.core.change import MemoryFiles, change_from
from truegreen.judge.scan_verdict import judge_by_scanning
from truegreen.settings import Rule, Settings, reader

KEYS = st.sampled_from([str, str.upper, str.title, lambda key: key.replace("_", "-")])


def load(name, data):
    return reader.load(MemoryFiles({name: data}), "")[0]


@examples(60)
@given(WESTERN, st.sampled_from(["auto", "require", "off"]), KEYS, CASES, SAVERS, st.booleans())
def test_settings(text, sandbox, key, case, save, in_pyproject):
    rule = {key("name"): "a", key("text"): text}
    table = {key("check"): text, key("max_cost"): 2, key("sandbox"): case(sandbox), key("rule"): [rule]}
    name, table = ("pyproject.toml", {"tool": {"truegreen": table}}) if in_pyproject else (case(reader.FILE), table)
    expected = Settings(check=(text,), max_cost=2, sandbox=sandbox, rule=(Rule("a", text),))
    assert load(name, save(tomlkit.dumps(table))) == expected


@examples(30)
@given(KEYS, CASES, SAVERS, st.sampled_from(["", "[tool.truegreen]\n"]))
def test_settings_that_are_loosened_are_noticed_however_they_are_spelt(key, case, save, header):
    name, text = case(reader.FILE), f'{header}{key("check")} = "make test"\n'
    change = change_from(MemoryFiles({name: save(text)}), {name: save(f'{text}{key("allow")} = "tests/"\n')})
    found = judge_by_scanning(change, load(name, save(text)), "").findings
    assert [(one.kind, one.level, "`allow`" in one.message) for one in found] == [("settings-edited", "review", True)]


@examples(60)
@given(st.sampled_from([name for name in Settings.__struct_fields__ if len(name) > 4]), st.data())
def test_a_key_with_two_letters_swapped_gets_its_suggestion(name, data):
    at = data.draw(st.sampled_from([at for at in range(len(name) - 1) if name[at] != name[at + 1]]))
    with pytest.raises(UsageError, match=f"did you mean '{name}'"):
        load(reader.FILE, f"{name[:at]}{name[at + 1]}{name[at]}{name[at + 2 :]} = 1".encode())


WRONG = st.sampled_from(["[]", "[[1]]", "[true]", "[{a = 1}]", "{a = 1}", "2026-01-01", "nan", "-inf", "1" * 30])


@examples(60)
@given(st.sampled_from(Settings.__struct_fields__), WRONG)
def test_a_value_of_the_wrong_kind_is_refused_in_one_line(name, value):
    if value == "[]" and getattr(Settings(), name) == ():
        return
    with pytest.raises(UsageError, match=rf"^truegreen\.toml: ({name}|unknown setting 'a').*\Z"):
        load(reader.FILE, f"{name} = {value}".encode())


@examples(30)
@given(WESTERN, KEYS, CASES, SAVERS)
def test_a_batch_file(tmp_path, goal, key, case, save):
    task, agent = {key("name"): "a", key("goal"): goal}, {key("name"): "x", key("agent_cmd"): "true"}
    table = {
        key("steers"): case("naive"),
        key("defaults"): {key("max_cost"): 2},
        key("task"): task,
        key("agent"): agent,
    }
    (tmp_path / "tasks.toml").write_bytes(save(tomlkit.dumps(table)))
    expected = spec.TaskSpec(name="a", goal=goal, max_cost=2, repo=str(tmp_path.resolve()))
    assert spec.load(tmp_path / "tasks.toml") == spec.Spec((expected,), (spec.AgentSpec("x", cmd="true"),), ("naive",))


@examples(40)
@given(st.lists(WESTERN, min_size=1, max_size=3).map("\n".join), SAVERS)
def test_a_goal_and_a_template(tmp_path, text, save):
    (file := tmp_path / "file.txt").write_bytes(save(f"{{goal}}\n{text}\n"))
    assert (read_goal(str(file)), read_template(file)) == (f"{{goal}}\n{text}".strip(), f"{{goal}}\n{text}\n")


@examples(40)
@given(st.dictionaries(made_of("k", "é", least=1, most=2), JSON, min_size=1, max_size=3), SAVERS)
def test_an_agents_settings_survive_installing_and_uninstalling(tmp_path, theirs, save):
    (file := tmp_path / "settings.json").write_bytes(save(json.dumps(theirs, indent=2, ensure_ascii=False)))
    assert hook_settings.install(protocol_for("claude"), file, "truegreen")
    merged = json.loads(file.read_bytes().decode())
    assert (bool(merged.pop("hooks")), merged) == (True, theirs)
    assert hook_settings.uninstall(protocol_for("claude"), file)
    assert json.loads(file.read_bytes().decode()) == theirs
