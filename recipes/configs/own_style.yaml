# Teach a trained model a few takes of your own in minutes on a CPU, for recipes/instruct.py; see docs/own-style.md.
model_name_or_path: starter
output_dir: runs/my-style
tasks: {T2Mo: 0.75, T2FT: 0.25}
# Half of the training is on clips that the starting model generates itself, so that it keeps what it knew.
rehearsal_clips: 60
rehearsal_share: 0.5
# The style must come with its name alone, so no sentence goes without its caption.
summary_rate: 0
caption_dropout: 0
text_dropout: 0
focus: 0
plan_dropout: 0.4
template_rate: 0
future_rate: 0
word_noise: 0
plan_sources: {measured: 1}
max_length: 400
dropout: 0
lora_r: 16
lora_alpha: 32
lora_dropout: 0
learning_rate: 2.0e-3
row_lr_scale: 0.1
per_device_train_batch_size: 8
max_steps: 200
logging_steps: 0.1
save_steps: 0.25
