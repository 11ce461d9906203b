# MotionUPG's tokenizer as written: six parts with three residual codebooks each, and a plain VQ-VAE for each hand.
output_dir: runs/paper-tokenizer
layers: 3
decoupled: true
semantic: true
codebook_size: 1024
hand_codebook_size: 512
code_dim: 1024

# Open: the paper names no widths, text encoder, loss, optimiser or length of training. The loss is this project's.
encoder_width: 512
part_width: 256
decoder_width: 512
text_width: 256
text_encoder: sentence-transformers/all-MiniLM-L6-v2
mirror: false  # mirror images that a dataset itself holds are still used
max_steps: 100000
per_device_train_batch_size: 256
learning_rate: 2.0e-4
warmup_steps: 1000
logging_steps: 500
eval_strategy: steps
eval_steps: 5000
save_steps: 5000
