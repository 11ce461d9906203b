# The paper's Table 5, for BEAT2. Without WavTokenizer's weights, add `--set model.audio_tokenizer=envelope`.
extends: table3.yaml
title: Speech to gesture
model:
  max_steps: 900
  per_device_train_batch_size: 64
  learning_rate: 2.0e-3
  weight_decay: 0.1
  tasks: {ST2G: 0.5, S2G: 0.25, S2FT: 0.25}
  plan_sources: {measured: 1}
  speeds: [1.0]
  dataloader_num_workers: 2
  save_strategy: "no"
models:
  gesture-neither: {motion_tokenizer: decoupled, plan_sources: {}}
  gesture-no-semantic: {motion_tokenizer: decoupled}
  gesture-full: {motion_tokenizer: sdmt}
evaluate: {sections: [speech_to_gesture], conditions: [own_plan], repeats: 1, batch_size: 192}
rows:
  gesture-neither: Without fine text and the semantic decoder
  gesture-no-semantic: Without the semantic decoder
  gesture-full: Full
columns:
  speech_to_gesture.planned.fgd: FGD ↓
  speech_to_gesture.planned.bc: BC ↑
  speech_to_gesture.planned.l1_diversity: Diversity →
