# (T&DT)2M-GPT, for about four minutes of one CPU core. benchmarks/baselines.py runs it against the clock.
baseline: gpt
motion_tokenizer: runs/gpt-tokenizer-small
output_dir: runs/gpt-small
architecture: {width: 128, layers: 3, heads: 4, feed_width: 320, dropout: 0, code_noise: 0.2}
text_encoder: google-t5/t5-small
detail_crops: 1
detailed_takes: 4000
max_steps: 3500
per_device_train_batch_size: 16
learning_rate: 2.0e-3
weight_decay: 0.1
