"""The agent: a LangGraph graph whose model turns and tool calls are steps of the run."""
