#!/usr/bin/env bash
# Joins the shards of hunt.sbatch into FOLDER/merged, and writes FOLDER/report.html.
#
# It is submitted with afterany, because a shard that met an unreadable capture has finished and yet fails.
# `baleen merge` itself refuses shards that are missing or unfinished.
#
#SBATCH --job-name=baleen-merge
#SBATCH --mem=8G
#SBATCH --no-requeue
set -euo pipefail

cd -- "${1:?the argument is the folder that hunt.sbatch was given}"
# After an unreadable capture the merge fails too, but it has written the alerts of all the others.
status=0
"${BALEEN:-baleen}" merge shard-* -l merged || status=$?
if [[ -e merged/eve.json ]]; then "${BALEEN:-baleen}" report merged -o report.html; fi
exit "$status"
