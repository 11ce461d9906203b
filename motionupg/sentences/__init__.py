"""The extended vocabulary, the layouts and the tasks."""
