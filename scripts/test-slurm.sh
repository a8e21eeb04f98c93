#!/usr/bin/env bash
# Starts a private one-node Slurm on loopback, runs a count through slurm-count.sh, and stops it.
# On the way one task is killed and requeued, one is told that its time is up, and one is cancelled.
#
# usage: test-slurm.sh [N K]    as root, with slurmctld, slurmd, slurm-client and munge installed
set -euo pipefail

# Slurm binds to the address of the host's name, so within this test that name is localhost.
if [[ $(hostname) != localhost ]]; then
    # shellcheck disable=SC2016
    exec unshare --uts bash -c 'hostname localhost && exec "$0" "$@"' "$0" "$@"
fi

n=${1:-21}
shards=${2:-6}
root=$(cd "$(dirname "$0")/.." && pwd)
export NQ_FAST=${NQ_FAST:-$root/target/release/nq-fast}
work=$(mktemp -d)
folder="$work/a count's \$folder %j"
export SLURM_CONF=$work/slurm.conf
daemons=()

stop() {
    local status=$?
    if ((status != 0)); then tail -n 15 "$work"/*.log "$folder"/logs/*.log >&2 || true; fi
    timeout 10 scancel --full --signal KILL --user root 2> /dev/null || true
    kill "${daemons[@]}" 2> /dev/null || true
    wait
    rm -rf "$work"
}
trap stop EXIT

await() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS < deadline)) || { echo "gave up waiting for: ${*:2}" >&2 && return 1; }
        sleep 0.1
    done
}

start_slurm() {
    local port=$((20000 + RANDOM % 10000))
    chmod 755 "$work"
    mkdir "$work/state" "$work/spool"
    mungekey --create --keyfile "$work/munge.key"
    munged --foreground --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
        --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" 2> "$work/munge.log" &
    daemons+=($!)
    cat > "$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
MpiDefault=none
MailProg=/bin/true
MaxArraySize=4
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES
END
    await 10 test -S "$work/munge.socket"
    slurmctld -D > "$work/slurmctld.log" 2>&1 &
    daemons+=($!)
    slurmd -D -N localhost > "$work/slurmd.log" 2>&1 &
    daemons+=($!)
    await 60 node_is_idle
}

node_is_idle() { [[ $(sinfo --noheader --format %t 2> /dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
submit() { "$root/scripts/slurm-count.sh" --throttle 2 "$n" "$shards" "$folder" --cpus-per-task 1; }

start_slurm
SECONDS=0
submit
# Slurm numbers the first job of a new cluster 1, and task T begins with shard T + 1.
scancel 1_3
await 60 test -e "$folder/shards/1.nq" -a -e "$folder/shards/2.nq"
sleep "$((n > 21 ? 25 : 1))"
pgrep --full -- "--checkpoint shards/1.nq .*--threads 1$" > /dev/null
scontrol requeue 1_0
scancel --batch --signal USR1 1_1
await 3600 queue_is_empty
[[ ! -e $folder/result ]]
grep 'missing shards' "$folder"/logs/merge-*.log
grep -q resuming "$folder/logs/1_0.log"
grep -q resuming "$folder/logs/1_1.log"

finished=$(cksum "$folder"/shards/[123].nq)
submit
await 3600 queue_is_empty
[[ $(cksum "$folder"/shards/[123].nq) == "$finished" ]]
# The merge fails, and writes no result, if the total differs from the published one.
[[ $(submit) == $("$NQ_FAST" merge "$folder/shards") ]]
grep -q "No fault" "$folder/report"
grep -q "No fault" "$folder/audits/$shards.txt"
"$NQ_FAST" status "$folder/shards"
echo "Q($n) = $(< "$folder/result") through Slurm in $SECONDS s"
