# The recommended large model. One file serves both stages:
#   recipes/pretrain.py --config THIS, then recipes/instruct.py --config THIS --model_name_or_path runs/base
model_name_or_path: meta-llama/Llama-3.2-3B-Instruct
motion_tokenizer: runs/tokenizer
dtype: bfloat16
bf16: true
activation_checkpointing: true
use_peft: true
lora_r: 64
lora_alpha: 128
lora_dropout: 0.05
per_device_train_batch_size: 32
