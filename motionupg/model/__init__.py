"""The motion language model and its sampler."""
