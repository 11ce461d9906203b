# MotionUPG's pretraining as written, for recipes/pretrain.py. "Open" marks what the paper does not say; see
# docs/papers.md.
model_name_or_path: meta-llama/Llama-3.2-3B-Instruct
motion_tokenizer: runs/paper-tokenizer
output_dir: runs/paper-base
num_train_epochs: 800  # open: an epoch is one sentence for each clip, not one for each clip and task
tasks: {FT2M: 1, M2FT: 1, M2M: 1}  # open: their weights
caption_dropout: 1  # a hybrid sentence has only the fine-grained text
layout: paper
prompts: paper
code_rank: 0  # free rows
use_peft: true
lora_r: 64
lora_alpha: 128
lora_dropout: 0.05
optim: adamw_torch
learning_rate: 2.0e-5
lr_scheduler_type: cosine
per_device_train_batch_size: 4  # open: for each device, or in all

# Open: transformers' defaults, 16-bit weights, and the dataset's paragraphs, or measured plans where it has none.
warmup_steps: 0
adam_beta2: 0.999
weight_decay: 0
dtype: bfloat16
bf16: true
activation_checkpointing: true
plan_sources: {paragraphs: 1, measured: 0.000001}

# None of this project's additions.
mirror: false  # mirror images that a dataset itself holds are still used
speeds: [1.0]
crop_rate: 0
future_rate: 0
focus: 0
summary_rate: 0
partial_plans: false
template_rate: 0
text_dropout: 0
plan_dropout: 0
code_noise: 0
word_noise: 0
dropout: 0
text_weight: 1
layer_decay: 1
sampling:  # open: plain sampling
  {guidance: 1, side_guidance: 0, temperature: 1, plan_guidance: 1, plan_side_guidance: 0, plan_temperature: 1, lock_feet: false}

logging_steps: 500
eval_strategy: steps
eval_steps: 20000
per_device_eval_batch_size: 4
save_steps: 5000
