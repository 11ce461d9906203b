# (T&DT)-MDM, for about six minutes of one CPU core. benchmarks/baselines.py runs it against the clock.
baseline: mdm
output_dir: runs/mdm-small
architecture: {width: 160, layers: 3, heads: 4, feed_width: 320, dropout: 0, frames_per_token: 4, diffusion_steps: 50, sampling_steps: 10}
text_encoder: google-t5/t5-small
detail_crops: 1
detailed_takes: 4000
max_steps: 3000
per_device_train_batch_size: 16
learning_rate: 4.0e-3
weight_decay: 0.1
