# For recipes/pretrain.py: our model at the small baselines' size, on their task and with their kinds of text.
motion_tokenizer: runs/ours-tokenizer-small
output_dir: runs/ours-small
architecture: {num_hidden_layers: 3, hidden_size: 128, intermediate_size: 256, num_attention_heads: 4, num_key_value_heads: 2}
code_rank: 32
dropout: 0
code_noise: 0.2
tasks: {FT2M: 1}
plan_sources: {measured: 1}
plan_dropout: 0.5
caption_dropout: 0
summary_rate: 0
partial_plans: false
future_rate: 0
focus: 0
speeds: [1.0]
max_steps: 1200
per_device_train_batch_size: 16
learning_rate: 4.0e-3
weight_decay: 0.1
