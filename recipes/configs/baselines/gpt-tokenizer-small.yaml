# The tokenizer of gpt-small.yaml, for about two minutes of one CPU core.
output_dir: runs/gpt-tokenizer-small
semantic: false
hands: false
decoupled: false
layers: 1
codebook_size: 512
code_dim: 16
encoder_width: 64
part_width: 64
decoder_width: 80
max_steps: 1300
per_device_train_batch_size: 24
learning_rate: 3.0e-3
weight_decay: 0.01
