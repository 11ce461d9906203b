# (T&DT)-MDM at its published size, which is the default: 8 layers, 512 wide. It has not been run at length.
baseline: mdm
output_dir: runs/mdm
detail_by: human
max_steps: 500000
per_device_train_batch_size: 64
learning_rate: 1.0e-4
warmup_steps: 2000
logging_steps: 500
eval_strategy: steps
eval_steps: 10000
save_steps: 10000
