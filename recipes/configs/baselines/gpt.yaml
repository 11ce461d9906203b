# (T&DT)2M-GPT at its published size, which is the default: 18 layers, 1,024 wide. It has not been run at length.
baseline: gpt
motion_tokenizer: runs/gpt-tokenizer
output_dir: runs/gpt
detail_by: human
text_dropout: 0  # it is sampled without guidance
max_steps: 300000
per_device_train_batch_size: 128
learning_rate: 1.0e-4
warmup_steps: 2000
logging_steps: 500
eval_strategy: steps
eval_steps: 10000
save_steps: 10000
