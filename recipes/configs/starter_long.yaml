# The starter's model with every task in one run of five times the sentences, for a GPU. It has not been run.
# It needs the data and tokenizers that `make starter` leaves; recipes/pack_starter.py ships the result.
dataset: [data/cmu, data/cmu-sound]
dataset_weights: [1, 0.01]  # the tasks with sound draw on the second alone, and the others hardly at all
motion_tokenizer: runs/starter-tokenizer
text_tokenizer: runs/starter-text
audio_tokenizer: envelope
cue_width: 112
cue_steps: 4000
output_dir: runs/starter-long
tasks:
  FT2M: 0.5
  M2FT: 0.004
  M2M: 0.01
  T2Mo: 0.03
  T2FT: 0.26
  Mo2FT: 0.04
  Mo2T: 0.025
  BPMSD2M: 0.008
  BPMP2M: 0.002
  M2BPMSD: 0.003
  M2BPMP: 0.001
  Mu2FT: 0.012
  S2FT: 0.01
  MuT2D: 0.045
  ST2G: 0.02
  Mu2D: 0.02
  S2G: 0.01
plan_sources: {measured: 0.95, snippets: 0.04, paragraphs: 0.01}
speeds: [0.85, 0.93, 1.0, 1.08, 1.17]
summary_rate: 0.65
focus: 0.6
word_noise: 0.3
text_dropout: 0.08
text_weight: 5
layer_decay: 0.6
max_length: 640
max_steps: 14000
per_device_train_batch_size: 256
learning_rate: 2.0e-3
warmup_steps: 200
weight_decay: 0.1
logging_steps: 500
eval_strategy: steps
eval_steps: 4000
per_device_eval_batch_size: 128
save_steps: 2000
sampling: {guidance: 4.2, side_guidance: 1, cue_guidance: 2.3, temperature: 0.85, min_p: 0.001, sound_guidance: 2, plan_side_guidance: 0}
