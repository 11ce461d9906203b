# The starter's third run, an hour of one core: mostly sound with no plan, from which it learns to keep time.
model_name_or_path: runs/starter-sound
dataset: [data/cmu, data/cmu-sound]
dataset_weights: [1, 0.01]  # the tasks with sound draw on the second alone, and the others hardly at all
output_dir: runs/starter-rhythm
tasks:
  FT2M: 0.11
  T2FT: 0.09
  Mo2FT: 0.01
  Mo2T: 0.01
  Mu2FT: 0.015
  S2FT: 0.015
  MuT2D: 0.08
  ST2G: 0.05
  Mu2D: 0.37
  S2G: 0.25
plan_sources: {measured: 0.95, snippets: 0.04, paragraphs: 0.01}
speeds: [1.0]
summary_rate: 0.5
focus: 0.6
word_noise: 0.3
code_noise: 0.5
text_dropout: 0.04
text_weight: 5
layer_decay: 0.6
dropout: 0
max_length: 448
max_steps: 1000
per_device_train_batch_size: 32
learning_rate: 5.0e-4
lr_scheduler_type: linear
warmup_steps: 20
weight_decay: 0.1
logging_steps: 25
save_steps: 50
