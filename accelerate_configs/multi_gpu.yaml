# DDP; set --num_processes to your GPUs. It also runs several CPU processes, which MULTI_CPU does only under MPI.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 8
