# The paper's Table 6, for FineDance or AIST++, with one ablation that the paper does not have.
extends: table5.yaml
title: Music to dance
models:
  dance-no-fine-text: {motion_tokenizer: sdmt, tasks: {Mu2D: 1}, plan_sources: {}}
  dance-full: {motion_tokenizer: sdmt, tasks: {MuT2D: 0.5, Mu2D: 0.25, Mu2FT: 0.25}}
evaluate: {sections: [music_to_dance], conditions: [own_plan], repeats: 1, batch_size: 192}
rows:
  dance-no-fine-text: Without fine text
  dance-full: Full
columns:
  music_to_dance.planned.fid_k: FID_k ↓
  music_to_dance.planned.fid_g: FID_g ↓
  music_to_dance.planned.div_k: DIV_k →
  music_to_dance.planned.div_g: DIV_g →
  music_to_dance.planned.bas: BAS ↑
