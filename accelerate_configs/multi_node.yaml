# DDP on nodes that share a file system. Each passes its --machine_rank and the first node's --main_process_ip.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 2
num_processes: 16  # in all
machine_rank: 0
main_process_port: 29500
rdzv_backend: static
same_network: true
