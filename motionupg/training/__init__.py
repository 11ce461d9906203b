"""Arguments, batches and trainers behind the recipes."""
