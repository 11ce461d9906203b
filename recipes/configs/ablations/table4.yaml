# The paper's Table 4, and its layout against ours. Every row sees as many sentences in as many steps.
extends: table3.yaml
title: Text to motion
model:
  architecture: {num_hidden_layers: 3, hidden_size: 128, intermediate_size: 320, num_attention_heads: 4, num_key_value_heads: 2}
  code_rank: 32
  dropout: 0
  max_steps: 700
  per_device_train_batch_size: 16
  learning_rate: 4.0e-3
  weight_decay: 0.1
  tasks: {FT2M: 0.7, T2FT: 0.3}  # with no fine-grained text there is nothing to plan, and T2FT drops out
  plan_sources: {measured: 1}
  speeds: [1.0]
  mirror: false
  save_strategy: "no"
models:
  paper-layout: {motion_tokenizer: sdmt, layout: paper}
  full: {motion_tokenizer: sdmt}
  no-fine-text: {motion_tokenizer: sdmt, plan_sources: {}}
  neither: {motion_tokenizer: decoupled, plan_sources: {}}
evaluate: {sections: [text_to_motion, plans], conditions: [own_plan], repeats: 1, max_clips: 192, batch_size: 192}
rows:
  neither: Without fine text and the semantic decoder
  no-fine-text: Without fine text
  full: Full
  paper-layout: Full, in the paper's layout
columns:
  text_to_motion.own_plan.r_at_1: R@1 ↑
  text_to_motion.own_plan.r_at_3: R@3 ↑
  text_to_motion.own_plan.fid: FID ↓
  text_to_motion.own_plan.mm_dist: MM-Dist ↓
  text_to_motion.own_plan.diversity: Diversity →
  plans.plan_alone.plan_f1: Plan F1, given the plan ↑
