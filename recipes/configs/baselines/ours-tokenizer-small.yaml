# The tokenizer of ours-small.yaml, for about two minutes of one CPU core.
output_dir: runs/ours-tokenizer-small
semantic: false
hands: false
layers: 3
codebook_size: 128
code_dim: 8
encoder_width: 24
part_width: 24
decoder_width: 80
max_steps: 1200
per_device_train_batch_size: 24
learning_rate: 3.0e-3
weight_decay: 0.01
