# The starter's first run: a small Llama from nothing. `make starter` runs it, then _sound, _rhythm, _settle and _cues.
# It has no knowledge of language for LoRA to protect, so it learns the instruction tasks in the same run.
dataset: data/cmu
motion_tokenizer: runs/starter-tokenizer
text_tokenizer: runs/starter-text
output_dir: runs/starter
tasks:
  FT2M: 0.52
  M2FT: 0.01
  M2M: 0.04
  T2Mo: 0.06
  T2FT: 0.22
  Mo2FT: 0.06
  Mo2T: 0.04
  BPMSD2M: 0.02
  BPMP2M: 0.005
  M2BPMSD: 0.005
  M2BPMP: 0.002
plan_sources: {measured: 0.92, snippets: 0.06, paragraphs: 0.02}
max_length: 768
max_steps: 2200
per_device_train_batch_size: 192
learning_rate: 2.0e-3
warmup_steps: 200
weight_decay: 0.1
logging_steps: 500
eval_strategy: steps
eval_steps: 1000
per_device_eval_batch_size: 128
