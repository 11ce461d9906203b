# (T&DT)-MoMask, for about four minutes of one CPU core. benchmarks/baselines.py runs it against the clock.
baseline: momask
motion_tokenizer: runs/momask-tokenizer-small
output_dir: runs/momask-small
architecture: {width: 128, layers: 3, residual_layers: 1, heads: 4, feed_width: 256, dropout: 0}
sampling: {top_k: 26}  # a tenth of the codebook, as published
text_encoder: google-t5/t5-small
detail_crops: 1
detailed_takes: 4000
max_steps: 2200
per_device_train_batch_size: 16
learning_rate: 3.0e-3
weight_decay: 0.1
