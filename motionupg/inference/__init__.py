"""From a prompt to a Motion."""
