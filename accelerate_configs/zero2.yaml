# Launch from the repository's root. The recipe's own flags set the precision and the batch.
compute_environment: LOCAL_MACHINE
distributed_type: DEEPSPEED
deepspeed_config:
  deepspeed_config_file: ds_configs/zero2.json
  deepspeed_multinode_launcher: standard
  zero3_init_flag: false
num_machines: 1
num_processes: 8
