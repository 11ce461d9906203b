# One process. The recipes use the CPU where there is no GPU; beside one, pass them --use_cpu.
compute_environment: LOCAL_MACHINE
distributed_type: "NO"
num_machines: 1
num_processes: 1
