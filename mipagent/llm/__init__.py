"""The LLM planner. It runs in a process of its own, and the coordinator only polls it."""
