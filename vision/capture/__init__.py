"""The agent and its cameras."""
