#!/usr/bin/env bash
# One shard of a hunt in each task of an array. The arguments after the folder are Baleen's.
#
#   job=$(sbatch --parsable --array=0-7 hunt.sbatch /shared/hunt -r /shared/captures -S /shared/new.rules)
#   sbatch --dependency=afterany:$job merge.sbatch /shared/hunt
#
#SBATCH --job-name=baleen-hunt
#SBATCH --array=0-3
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=8
#SBATCH --mem=32G
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

folder=${1:?the first argument is the folder for the results}
shift

# A task finds the number of shards by counting the array, so a part of one would cut the work differently.
shards=$SLURM_ARRAY_TASK_COUNT
if ((SLURM_ARRAY_TASK_MIN != 0 || SLURM_ARRAY_TASK_MAX != shards - 1)); then
  echo "hunt.sbatch: the array has to run from 0 without gaps, as --array=0-7 does" >&2
  exit 1
fi

exec "${BALEEN:-baleen}" --shard "$SLURM_ARRAY_TASK_ID/$shards" --resume -l "$folder/shard-$SLURM_ARRAY_TASK_ID" \
  --threads "$SLURM_CPUS_PER_TASK" "$@"
