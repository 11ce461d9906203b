# The recommended tokenizer for hundreds of hours: the starter's design, wider and trained for longer.
output_dir: runs/tokenizer
encoder_width: 192
part_width: 128
decoder_width: 512
text_width: 64
max_steps: 50000
per_device_train_batch_size: 256
learning_rate: 8.0e-4
warmup_steps: 500
weight_decay: 0.01
logging_steps: 500
eval_strategy: steps
eval_steps: 5000
save_steps: 5000
