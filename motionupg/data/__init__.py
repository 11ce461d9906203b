"""Dataset readers, and the prepared dataset that they all feed."""
