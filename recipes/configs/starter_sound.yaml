# The starter's second run, short enough for a CPU: it adds music and speech, and made-up words in the text.
model_name_or_path: runs/starter
dataset: [data/cmu, data/cmu-sound]
dataset_weights: [1, 0.01]  # the tasks with sound draw on the second alone, and the others hardly at all
audio_tokenizer: envelope
output_dir: runs/starter-sound
tasks:
  FT2M: 0.36
  T2FT: 0.22
  Mo2FT: 0.02
  Mo2T: 0.01
  Mu2FT: 0.03
  S2FT: 0.03
  MuT2D: 0.12
  ST2G: 0.06
  Mu2D: 0.1
  S2G: 0.05
plan_sources: {measured: 0.95, snippets: 0.04, paragraphs: 0.01}
speeds: [1.0]
summary_rate: 0.5
focus: 0.6
word_noise: 0.3
text_dropout: 0.08
text_weight: 5
layer_decay: 0.6
dropout: 0
max_length: 448
max_steps: 480
per_device_train_batch_size: 32
learning_rate: 3.0e-4
warmup_steps: 30
weight_decay: 0.1
logging_steps: 25
save_steps: 100
