#!/bin/bash
# From the repository's root, in its Python environment:
#   sbatch --nodes 2 accelerate_configs/train.slurm recipes/pretrain.py --config recipes/configs/llama_3b.yaml --dataset data/all
# LAUNCH_CONFIG=accelerate_configs/zero2.yaml chooses another launch. A requeued job goes on from its last checkpoint.
#SBATCH --job-name=motionupg
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node=8
#SBATCH --exclusive
#SBATCH --time=24:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

first_node=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | sed -n 1p)

# The inner shell runs on each node, where SLURM_NODEID is that node's own.
srun --kill-on-bad-exit bash -c 'exec accelerate launch --machine_rank "$SLURM_NODEID" "$@"' launch \
    --config_file "${LAUNCH_CONFIG:-accelerate_configs/multi_node.yaml}" \
    --num_machines "$SLURM_NNODES" \
    --num_processes "$((SLURM_NNODES * SLURM_GPUS_ON_NODE))" \
    --main_process_ip "$first_node" \
    --main_process_port 29500 \
    "$@"
