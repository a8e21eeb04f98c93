#!/usr/bin/env bash
# Submits a sharded count to Slurm as a job array, with a merge job that waits for it.
# Run it again with the same arguments to finish whatever is missing.
set -euo pipefail

usage() {
    cat >&2 <<'END'
usage: slurm-count.sh [--unique] [--board FILE] N K FOLDER [SBATCH OPTION...]

Counts N in K shards. FOLDER must be on a file system that all nodes share; the count ends up in
FOLDER/result. Give each task a whole node or many cores, as in --cpus-per-task=64 --time=4:00:00.
Set NQ_FAST if the binary is not on the PATH, and RECHECK to change how many pieces the merge
recomputes (default 10).
END
    exit 2
}

fail() {
    echo "error: $*" >&2
    exit 2
}

# Slurm sends USR1 shortly before the time limit. The task saves, and goes back into the queue.
requeue() {
    if [[ -n ${counting:-} ]]; then
        kill -TERM "$counting" 2> /dev/null || true
        wait "$counting" || true
    fi
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
    exit 143
}

# One task of the array. There may be more shards than Slurm allows tasks, so it takes every
# TASKS-th one of the list. Those that an earlier attempt finished answer at once.
run_task() {
    local list=$1 tasks=$2 shards=$3 shard
    shift 3
    trap requeue USR1
    while read -r shard; do
        "$@" --shard "$shard/$shards" --checkpoint "shards/$shard.nq" --progress always < /dev/null &
        counting=$!
        wait "$counting"
        counting=
    done < <(awk -v task="$SLURM_ARRAY_TASK_ID" -v tasks="$tasks" '(NR - 1) % tasks == task' "$list")
}

run_merge() {
    "$1" merge shards --recheck "$2" > result.tmp
    mv result.tmp result
}

# Prints the shards that are missing or unfinished, one on each line.
list_pending() {
    local status
    if ! compgen -G 'shards/*.nq' > /dev/null; then
        seq "$shards"
        return
    fi
    status=$("$binary" status shards --json)
    grep -oE '"(missing|unfinished)":\[[0-9,]*\]' <<< "$status" | { grep -oE '[0-9]+' || true; } | sort -n
}

largest_array() {
    local limits
    limits=$(scontrol show config | grep -oiE '(MaxArraySize|max_array_tasks) *= *[0-9]+' | grep -oE '[0-9]+$')
    sort -n <<< "$limits" | head -n 1
}

submit() {
    local flags=() board='' script binary name list pending tasks array wait_for=() merge
    while [[ ${1:-} == -* ]]; do
        case $1 in
            --unique) flags+=(--unique) && shift ;;
            --board) board=$(realpath -e -- "${2:-}") && flags+=(--board board.txt) && shift 2 ;;
            *) usage ;;
        esac
    done
    [[ $# -ge 3 && $1 =~ ^[0-9]+$ && $2 =~ ^[1-9][0-9]{0,5}$ ]] || usage
    local n=$1 shards=$2 folder=$3
    shift 3
    ((10#$n <= 32 && shards <= 100000)) || fail "N may be at most 32, and K at most 100000"
    [[ -z $board || ${flags[*]} != *--unique* ]] || fail "--unique needs an empty board"
    script=$(realpath -- "$0")
    binary=$(command -v -- "${NQ_FAST:-nq-fast}") || fail "nq-fast is not on the PATH; set NQ_FAST"
    binary=$(realpath -- "$binary")

    mkdir -p -- "$folder/shards" "$folder/logs"
    cd -- "$folder"
    local request="$n $shards ${flags[*]} ${board:+$(cksum < "$board")}"
    [[ ! -e request || $(< request) == "$request" ]] || fail "$folder holds another count: $(< request)"
    echo "$request" > request
    [[ -z $board || -e board.txt ]] || cp -- "$board" board.txt
    if [[ -s result ]]; then
        cat result
        return
    fi
    name=nq-fast-$n-$(pwd -P | cksum | cut -d ' ' -f 1)
    pending=$(squeue --noheader --name "$name" --format %i)
    [[ -z $pending ]] || fail "jobs for this count are still queued or running; see: squeue --name $name"

    # Each submission has its own list, which its tasks read again when they are requeued.
    list=$(mktemp logs/pending.XXXXXX)
    list_pending > "$list"
    pending=$(wc -l < "$list")
    local common=(--parsable --job-name "$name" --requeue --open-mode append)
    if ((pending > 0)); then
        tasks=$(largest_array)
        ((tasks > 0)) || fail "this cluster does not allow job arrays"
        tasks=$((pending < tasks ? pending : tasks))
        array=$(sbatch "${common[@]}" --signal B:USR1@60 --output 'logs/%A_%a.log' "$@" --array "0-$((tasks - 1))" \
            "$script" --as-task "$list" "$tasks" "$shards" "$binary" count "$n" "${flags[@]}")
        wait_for=(--dependency "afterany:${array%%;*}")
        echo "submitted $pending shards as job array ${array%%;*} of $tasks tasks" >&2
    fi
    merge=$(sbatch "${common[@]}" --output 'logs/merge-%j.log' "$@" "${wait_for[@]}" \
        "$script" --as-merge "$binary" "${RECHECK:-10}")
    echo "submitted merge job ${merge%%;*}, which writes $PWD/result" >&2
}

case ${1:-} in
    --as-task) run_task "${@:2}" ;;
    --as-merge) run_merge "${@:2}" ;;
    *) submit "$@" ;;
esac
