"""Motion language models on the Hugging Face stack."""
