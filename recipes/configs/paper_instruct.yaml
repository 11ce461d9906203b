# MotionUPG's multimodal tuning as written, for recipes/instruct.py. "Open" marks what the paper does not say; see
# docs/papers.md.
model_name_or_path: runs/paper-base
output_dir: runs/paper-tuned
num_train_epochs: 1000  # open: an epoch is one sentence for each clip, not one for each clip and task
# Table 1's tasks, and T2FT, which the paper's inference needs but gives no prompt for. Open: their weights.
tasks: {T2Mo: 1, ST2G: 1, MuT2D: 1, Mo2FT: 1, Mu2FT: 1, S2FT: 1, T2FT: 1}
caption_dropout: 0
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
