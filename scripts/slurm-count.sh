#!/usr/bin/env bash
# Submits a sharded count to Slurm as a job array, with a merge job that waits for it.
# Run it again with the same arguments to finish whatever is missing.
set -euo pipefail

usage() {
    cat >&2 <<'END'
usage: slurm-count.sh [OPTION...] N K FOLDER [SBATCH OPTION...]

Counts N, or a rectangle such as 12x20, in K shards. FOLDER must be on a file system that all nodes
share; the count ends up in FOLDER/result, and its audit in FOLDER/report. Give each task a whole node
or many cores, as in --cpus-per-task=64 --time=4:00:00.

  --max-tasks T    at most T tasks in the array (default 1000, or what the cluster allows)
  --throttle T     at most T of them running at once
  --unique, --symmetric TURN, --superqueens, --queens K, --queen SQUARES, --block SQUARES,
  --board FILE, --format-version V, --no-lock    as for `nq-fast count`

Set NQ_FAST if the binary is not on the PATH. AUDIT is how many pieces of each shard are recomputed
as it ends (default 1), and RECHECK how many the merge recomputes (default 10).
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

# In the background, since a trap waits for a command in the foreground.
interruptibly() {
    local status=0
    # Without a task plugin nothing confines a job to its CPUs, so they are named.
    "$@" --threads "${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}" < /dev/null &
    counting=$!
    wait "$counting" || status=$?
    counting=
    return "$status"
}

# One task of the array. There may be more shards than tasks, so it takes every TASKS-th one of the
# list. Those that an earlier attempt finished answer at once.
run_task() {
    local list=$1 tasks=$2 shards=$3 pieces=$4 binary=$5 shard status
    shift 4
    trap requeue USR1
    [[ -r $list ]] || fail "cannot read $list in $PWD"
    while read -r shard; do
        interruptibly "$@" --shard "$shard/$shards" --checkpoint "shards/$shard.nq" --progress always
        [[ $pieces != 0 && ! -e audits/$shard.txt ]] || continue
        status=0
        interruptibly "$binary" audit "shards/$shard.nq" --pieces "$pieces" > "audits/$shard.tmp" || status=$?
        ((status != 3)) || mv "audits/$shard.tmp" "audits/$shard.failed"
        ((status == 0)) || exit "$status"
        mv "audits/$shard.tmp" "audits/$shard.txt"
    done < <(awk -v task="$SLURM_ARRAY_TASK_ID" -v tasks="$tasks" '(NR - 1) % tasks == task' "$list")
}

refuse_failed_audits() {
    local failed
    failed=$(compgen -G 'audits/*.failed') || return 0
    echo "error: these audits failed; count the pieces that each names again with --recount, or remove its shard; then remove it and submit again: ${failed//$'\n'/ }" >&2
    exit 3
}

run_merge() {
    refuse_failed_audits
    interruptibly "$1" merge shards > result.tmp
    interruptibly "$1" audit shards --pieces "$2" > report
    mv result.tmp result
}

# Prints the shards that are missing or unfinished, one on each line.
list_pending() {
    if [[ -z $status ]]; then
        seq "$shards"
        return
    fi
    grep -oE '"(missing|unfinished)":\[[0-9,]*\]' <<< "$status" | { grep -oE '[0-9]+' || true; } | sort -n
}

# The most tasks that the cluster takes in one array. Of the jobs that it has room for, half are left
# to other users.
largest_array() {
    local jobs
    jobs=$(squeue --noheader --array --all --states all --format %i | wc -l)
    scontrol show config | grep -oiE '(MaxArraySize|max_array_tasks|MaxJobCount) *= *[0-9]+' |
        awk -F ' *= *' -v jobs="$jobs" '{ print $1 == "MaxJobCount" ? int(($2 - jobs) / 2) : $2 }' | sort -n | sed -n 1p
}

# The script sets or relies on these itself. sbatch also takes a long option's first letters, and
# short options run together.
refuse_options() {
    local option name
    for option; do
        name=${option%%=*}
        if [[ $name == --??* && --array == "$name"* || $option =~ ^-[HhOQsvW]*a ]]; then
            fail "$option: the script makes the array; limit it with --max-tasks or --throttle before N"
        elif [[ $name == --?* && --job-name == "$name"* || $option =~ ^-[HhOQsvW]*J ]]; then
            fail "$option: the job's name guards against submitting twice; use --comment for a label"
        elif [[ $name == --??* && --chdir == "$name"* || $option =~ ^-[HhOQsvW]*D ]]; then
            fail "$option: the jobs run in FOLDER"
        elif [[ $name == --??* && --clusters == "$name"* || $option =~ ^-[HhOQsvW]*M ]]; then
            fail "$option: run the script on that cluster, so that it sees its queue and its limits"
        elif [[ $name == --no-r* && --no-requeue == "$name"* ]]; then
            fail "$option: a task requeues itself before its time limit"
        elif [[ $name == --wrap ]]; then
            fail "$option: the script is the job"
        fi
    done
    for name in SBATCH_CLUSTERS SLURM_CLUSTERS; do
        [[ -z ${!name:-} ]] || fail "$name is set: run the script on that cluster"
    done
    # These would change the array, stop the requeue, or hide jobs from squeue.
    unset SBATCH_ARRAY_INX SBATCH_NO_REQUEUE "${!SQUEUE_@}"
}

# Submits the array of $tasks tasks if there are any, and the merge, or else neither.
submit_jobs() {
    local array='' merge wait_for=()
    # Slurm expands each % in a log's whole path.
    local common=(--parsable --job-name "$name" --requeue --open-mode append --chdir "$PWD") logs=${PWD//%/%%}/logs
    if ((tasks > 0)); then
        array=$(sbatch "${common[@]}" --signal B:USR1@60 --output "$logs/%A_%a.log" "$@" --array "0-$((tasks - 1))$throttle" \
            "$script" --as-task "$list" "$tasks" "$shards" "${AUDIT:-1}" "$binary" count "$n" "${flags[@]}") || return
        wait_for=(--dependency "afterany:${array%%;*}")
    fi
    if ! merge=$(sbatch "${common[@]}" --output "$logs/merge-%j.log" "$@" "${wait_for[@]}" \
        "$script" --as-merge "$binary" "${RECHECK:-10}"); then
        [[ -z $array ]] || scancel "${array%%;*}"
        return 1
    fi
    [[ -z $array ]] || echo "submitted $pending shards as job array ${array%%;*} of $tasks tasks" >&2
    echo "submitted merge job ${merge%%;*}, which writes $PWD/result" >&2
}

# nq-fast alone knows what it can count in shards. It looks at that before it looks at the file, which here cannot be made.
check_count() {
    local said
    said=$("$binary" count "$@" --shard "1/$shards" --checkpoint /dev/null/shard.nq 2>&1 < /dev/null) || true
    [[ $said == */dev/null/shard.nq* ]] || fail "${said#error: }"
}

submit() {
    local flags=() unrecorded=() board='' version='' most=1000 throttle='' script binary name status='' list pending tasks said
    while [[ ${1:-} == -* ]]; do
        [[ $# -ge 2 ]] || usage
        [[ ! $1 =~ ^--(format-version|max-tasks|throttle)$ || $2 =~ ^[1-9][0-9]{0,5}$ ]] || usage
        case $1 in
            --unique | --superqueens | --toroidal) flags+=("$1") && shift ;;
            --symmetric | --queens | --queen | --block) flags+=("$1" "$2") && shift 2 ;;
            --no-lock) unrecorded+=(--no-lock) && shift ;;
            --board) board=$(realpath -e -- "${2:-}"); flags+=(--board board.txt); shift 2 ;;
            --format-version) version=$2 && shift 2 ;;
            --max-tasks) most=$2 && shift 2 ;;
            --throttle) throttle=%$2 && shift 2 ;;
            *) usage ;;
        esac
    done
    [[ $# -ge 3 && $1 =~ ^[0-9]+(x[0-9]+)?$ && $2 =~ ^[1-9][0-9]{0,5}$ ]] || usage
    local n=$1 shards=$2 folder=$3
    shift 3
    refuse_options "$@"
    ((shards <= 100000)) || fail "K may be at most 100000"
    [[ $(realpath -m -- "$folder") != *\\* ]] || fail "Slurm cannot write logs under a path with a backslash"
    script=$(realpath -- "$0")
    binary=$(command -v -- "${NQ_FAST:-nq-fast}") || fail "nq-fast is not on the PATH; set NQ_FAST"
    binary=$(realpath -- "$binary")
    check_count "$n" "${flags[@]/#board.txt/"$board"}"

    mkdir -p -- "$folder/shards" "$folder/logs" "$folder/audits"
    cd -P -- "$folder"
    local request="$n $shards ${flags[*]} ${board:+$(cksum < "$board")}"
    [[ ! -e request || $(< request) == "$request" ]] || fail "$folder holds another count: $(< request)"
    echo "$request" > request
    [[ -z $board || -e board.txt ]] || cp -- "$board" board.txt
    if [[ -s result ]]; then
        cat result
        return
    fi
    refuse_failed_audits
    name=nq-fast-$n-$(pwd -P | cksum | cut -d ' ' -f 1)
    pending=$(squeue --noheader --all --name "$name" --format %i)
    [[ -z $pending ]] || fail "jobs for this count are still queued or running; see: squeue --all --name $name"

    # A count keeps the format version that it began with, whatever build goes on with it.
    if compgen -G 'shards/*.nq' > /dev/null; then
        status=$("$binary" status shards --json)
        [[ $status =~ \"format_version\":([0-9]+) ]]
        [[ ${version:=${BASH_REMATCH[1]}} == "${BASH_REMATCH[1]}" ]] || fail "its shards have format version ${BASH_REMATCH[1]}"
    fi
    flags+=("${unrecorded[@]}" ${version:+--format-version "$version"})

    # Each submission has its own list, which its tasks read again when they are requeued.
    list=$(mktemp logs/pending.XXXXXX)
    list_pending > "$list"
    pending=$(wc -l < "$list")
    tasks=$({ largest_array && echo "$most" && echo "$pending"; } | sort -n | sed -n 1p)
    ((tasks > 0 || pending == 0)) || fail "this cluster does not allow job arrays, or has no room for more jobs"
    # A limit on submitted jobs can come from the user, the account or the QOS. Only a refusal tells for sure.
    until said=$(submit_jobs "$@" 2>&1); do
        [[ ($said == *MaxSubmit* || $said == *'submit limit'*) && $tasks -gt 1 ]] || fail "$said"
        tasks=$((tasks / 2))
    done
    echo "$said" >&2
}

case ${1:-} in
    --as-task) run_task "${@:2}" ;;
    --as-merge) run_merge "${@:2}" ;;
    *) submit "$@" ;;
esac
