"""Motion and Plan, the two things that users hold."""
