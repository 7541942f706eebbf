"""The agents that truegreen can drive. An adapter is imported only when it is asked for."""

from truegreen.agents.base import Agent, Failure, Reply, Task, ToolCall
from truegreen.agents.custom import CallableAgent, CommandAgent
from truegreen.agents.registry import NAMES, find_agent

__all__ = ["NAMES", "Agent", "CallableAgent", "CommandAgent", "Failure", "Reply", "Task", "ToolCall", "find_agent"]
