# (T&DT)-MoMask at its published size, which is the default: twice 8 layers, 384 wide. It has not been run at length.
baseline: momask
motion_tokenizer: runs/momask-tokenizer
output_dir: runs/momask
detail_by: human
max_steps: 200000
per_device_train_batch_size: 64
learning_rate: 2.0e-4
warmup_steps: 2000
logging_steps: 500
eval_strategy: steps
eval_steps: 10000
save_steps: 10000
