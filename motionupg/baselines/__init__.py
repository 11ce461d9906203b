"""FineMotion's three baselines: T2M-GPT, MoMask and MDM, conditioned on coarse and detailed text."""
