import subprocess
import sys

import pytest

from truegreen.agents import NAMES, Agent, find_agent
from truegreen.agents.registry import driver_for
from truegreen.agents.sandbox_access import AgentAccess
from truegreen.core.errors import AgentError, UsageError


@pytest.fixture(autouse=True)
def _only_stand_ins_on_path(_own_environment, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))


@pytest.mark.parametrize("name", NAMES)
def test_each_agent_is_found_by_name_and_declares_its_state_and_hosts(name, stand_in):
    path = stand_in(driver_for(name).programs[0])
    agent = find_agent(name, model="m", args=["-x"])
    assert isinstance(agent, Agent)
    assert (agent.name, agent.path, agent.model, agent.args) == (name, path, "m", ("-x",))
    assert {folder[:2] for folder in agent.state} == {"~/"}
    assert {"." in host and "/" not in host for host in agent.hosts} == {True}


def test_a_name_may_be_in_any_letter_case(stand_in):
    path = stand_in("opencode")
    assert find_agent("OpenCode").path == path


def test_with_no_name_the_first_installed_is_taken(stand_in):
    stand_in("aider")
    stand_in("codex")
    assert find_agent(None).name == "codex"


@pytest.mark.parametrize(("name", "program"), [("cursor", "agent"), ("mini", "mini")])
def test_a_generic_program_name_is_used_only_when_asked_for(stand_in, name, program):
    path = stand_in(program)
    with pytest.raises(AgentError, match=r"no coding agent found.*--agent-cmd"):
        find_agent(None)
    assert find_agent(name).path == path


def test_a_relative_path_entry_still_works_from_the_copy(stand_in, tmp_path, monkeypatch):
    path = stand_in("claude")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "bin")
    assert find_agent("claude").path == path


def test_a_missing_program_comes_with_its_install_command():
    with pytest.raises(AgentError, match=r"^Codex is not on PATH.*`npm install -g @openai/codex`$"):
        find_agent("codex")


@pytest.mark.parametrize(
    ("name", "advice"),
    [("cluade", "did you mean claude"), ("mini-swe-agent", "did you mean mini"), ("zzz", "choose from claude, codex")],
)
def test_an_unknown_name_comes_with_advice(name, advice):
    with pytest.raises(UsageError, match=advice):
        find_agent(name)


@pytest.fixture
def _plugins(tmp_path, monkeypatch):
    (tmp_path / "house_agents.py").write_text(
        "from truegreen.agents import CommandAgent\n"
        "def make(*, model, args): return CommandAgent(' '.join([model, *args]))\n"
    )
    info = tmp_path / "house_agents-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: house-agents\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[truegreen.agents]\nhouse = house_agents:make\nbroken = house_agents:gone\nodd = builtins:dict\n"
    )
    monkeypatch.syspath_prepend(tmp_path)


@pytest.mark.usefixtures("_plugins")
def test_another_package_can_add_an_agent():
    assert find_agent("house", model="big", args=["-v"]).command == "big -v"
    with pytest.raises(UsageError, match="did you mean house"):
        find_agent("huose")


@pytest.mark.usefixtures("_plugins")
@pytest.mark.parametrize(("name", "cause"), [("broken", "cannot load"), ("odd", "needs a `name` and a `work`")])
def test_a_bad_plugin_is_one_clear_error(name, cause):
    with pytest.raises(AgentError, match=cause):
        find_agent(name)


def test_importing_the_package_loads_no_driver():
    code = "import sys, truegreen.agents; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "truegreen.agents" in loaded
    assert not {f"truegreen.agents.{name}" for name in NAMES}.intersection(loaded)


def test_the_sandbox_follows_the_variables_that_move_a_programs_state(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CONFIG_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    places = {
        "cursor": ["HOME/.config/cursor", "XDG_CONFIG_HOME/cursor"],
        "gemini": ["GEMINI_CLI_HOME/.gemini"],
        "copilot": ["COPILOT_HOME"],
    }
    for name, paths in places.items():
        state = AgentAccess(driver_for(name)("program")).state()
        assert [state.get(tmp_path / path) for path in paths] == ["write"] * len(paths)
