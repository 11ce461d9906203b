# The starter's motion tokenizer. `make starter` runs it.
dataset: data/cmu
output_dir: runs/starter-tokenizer
max_steps: 4800
per_device_train_batch_size: 384
learning_rate: 2.0e-3
warmup_steps: 200
weight_decay: 0.01
logging_steps: 500
save_steps: 2000
