# A small backbone that needs no access request. One file serves both stages:
#   recipes/pretrain.py --config THIS --dataset DATA                                   trains all weights
#   recipes/instruct.py --config THIS --dataset DATA --model_name_or_path runs/base    trains LoRA
model_name_or_path: HuggingFaceTB/SmolLM2-135M-Instruct
motion_tokenizer: runs/tokenizer
bf16: true
per_device_train_batch_size: 32
learning_rate: 3.0e-4
row_lr_scale: 6  # the new rows start from nothing
dropout: 0.1
max_length: 1024
max_steps: 20000
layer_decay: 0.6
logging_steps: 100
eval_strategy: steps
eval_steps: 2000
save_steps: 1000
