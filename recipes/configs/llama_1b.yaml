# llama_3b.yaml on the 1B backbone. Llama 3.2 is gated; smollm2.yaml is not. One file serves both stages:
#   recipes/pretrain.py --config THIS --dataset DATA
#   recipes/instruct.py --config THIS --dataset DATA --model_name_or_path runs/base
model_name_or_path: meta-llama/Llama-3.2-1B-Instruct
motion_tokenizer: runs/tokenizer
dtype: bfloat16
bf16: true
activation_checkpointing: true
use_peft: true
lora_r: 64
lora_alpha: 128
lora_dropout: 0.05
per_device_train_batch_size: 64
learning_rate: 2.0e-4
row_lr_scale: 10  # the new rows start from nothing
max_length: 1024
max_steps: 20000
layer_decay: 0.6
logging_steps: 100
eval_strategy: steps
eval_steps: 2000
save_steps: 1000
