# The paper's Table 3, on a small budget that is the same for every row. benchmarks/ablations.py runs it.
title: The motion tokenizer
tokenizer:
  max_steps: 600
  per_device_train_batch_size: 24
  encoder_width: 64
  decoder_width: 128
  learning_rate: 2.0e-3
  weight_decay: 0.01
  save_strategy: "no"
tokenizers:
  one-layer: {layers: 1, decoupled: false, semantic: false}
  residual: {layers: 3, decoupled: false, semantic: false}
  decoupled: {layers: 3, decoupled: true, semantic: false}
  semantic: {layers: 3, decoupled: false, semantic: true}
  sdmt: {layers: 3, decoupled: true, semantic: true}
evaluate: {sections: [tokenizer], repeats: 1, max_clips: 192, batch_size: 192}
rows:
  one-layer: One layer
  residual: Three layers
  decoupled: Three layers, decoupled
  semantic: Three layers, semantic
  sdmt: Three layers, decoupled and semantic
columns:
  tokenizer.reconstruction_with_text.fid: FID ↓
  tokenizer.reconstruction_with_text.root_error_mm: Error from the root, mm ↓
  tokenizer.reconstruction.fid: FID without text ↓
  tokenizer.reconstruction.root_error_mm: Error without text, mm ↓
  tokenizer.reconstruction.perplexity: Perplexity ↑
