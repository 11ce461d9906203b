# The starter's fourth run: mostly text again, which the run before had crowded out.
model_name_or_path: runs/starter-rhythm
dataset: [data/cmu, data/cmu-sound]
dataset_weights: [1, 0.01]
output_dir: runs/starter-settled
tasks: {FT2M: 0.52, T2FT: 0.24, Mo2FT: 0.02, Mo2T: 0.02, Mu2FT: 0.01, S2FT: 0.01, MuT2D: 0.03, ST2G: 0.02, Mu2D: 0.08, S2G: 0.05}
plan_sources: {measured: 0.95, snippets: 0.04, paragraphs: 0.01}
speeds: [1.0]
summary_rate: 0.5
focus: 0.6
word_noise: 0.3
text_dropout: 0.12
max_length: 448
max_steps: 220
per_device_train_batch_size: 32
learning_rate: 2.0e-4
lr_scheduler_type: linear
warmup_steps: 10
weight_decay: 0.1
logging_steps: 20
save_steps: 100
seed: 1
