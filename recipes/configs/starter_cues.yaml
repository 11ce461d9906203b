# The starter's last run, an hour and a half of two cores. It gains a cue reader, and sets the sampling defaults.
model_name_or_path: runs/starter-settled
dataset: [data/cmu, data/cmu-sound]
dataset_weights: [1, 0.01]  # the tasks with sound draw on the second alone, and the others hardly at all
output_dir: runs/starter-cues
cue_width: 112
cue_steps: 4000
tasks:
  FT2M: 0.47
  M2FT: 0.001
  T2Mo: 0.01
  T2FT: 0.36
  Mo2FT: 0.018
  Mo2T: 0.015
  BPMSD2M: 0.008
  BPMP2M: 0.001
  M2BPMSD: 0.001
  M2BPMP: 0.001
  Mu2FT: 0.008
  S2FT: 0.007
  MuT2D: 0.04
  ST2G: 0.025
  Mu2D: 0.045
  S2G: 0.03
plan_sources: {measured: 0.96, snippets: 0.035, paragraphs: 0.005}
summary_rate: 0.65
focus: 0.7
word_noise: 0.25
code_noise: 0.5
text_dropout: 0.08
caption_dropout: 0.4
plan_dropout: 0.12
template_rate: 0.12
max_length: 384
max_steps: 1750
per_device_train_batch_size: 96
learning_rate: 8.0e-4
row_lr_scale: 1.5
lr_scheduler_type: linear
warmup_steps: 40
weight_decay: 0.1
logging_steps: 25
save_steps: 100
seed: 2
sampling: {guidance: 4.2, side_guidance: 1, cue_guidance: 2.3, temperature: 0.85, min_p: 0.001, sound_guidance: 2, plan_side_guidance: 0}
