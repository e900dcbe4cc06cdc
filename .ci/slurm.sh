#!/usr/bin/env bash
# Runs a real job array and its merge on a one-node Slurm on loopback, requeues one task on the
# way, and compares the tables with those of a local run.
set -euo pipefail
scratch=$(mktemp -d)
chmod 755 "$scratch"
daemons=()
finish() {
    scancel --quiet --name=soupstat || true
    kill "${daemons[@]}" || true
    wait
    rm -rf "$scratch"
}
trap finish EXIT
cd "$scratch"

# Waits up to some two minutes for a command to succeed.
await() {
    for _ in $(seq 2400); do
        if "$@"; then return; fi
        sleep 0.05
    done
    echo "gave up waiting for: $*"
    tail -n 30 ./*.log ./*/slurm/*.log
    return 1
}

export SLURM_CONF=$scratch/slurm.conf
mkdir state spool
cat >"$SLURM_CONF" <<EOF
ClusterName=check
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket,cred_expire=5
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=localhost Default=YES State=UP
EOF
mungekey --create --keyfile munge.key
munged --foreground --key-file="$scratch/munge.key" --socket="$scratch/munge.socket" \
    --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed" >munged.log 2>&1 &
daemons+=($!)
await test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D -N localhost >slurmd.log 2>&1 &
daemons+=($!)
is_idle() { [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]; }
await is_idle

job=(--runs "${RUNS:-50000}" --density "0.3,0.5" --every 100 --series 20000)
out="it's \"100%a\" \$HOME"
soupstat submit "${job[@]}" --shards 3 --out "$out" -- --cpus-per-task=1 "$@" | tee submitted
array=$(grep -o -m1 '[0-9]\+' submitted | sed -n 1p)

# USR1 is what Slurm sends when the time limit is near.
await test -s "$out/shard-1-of-3/.soupstat/work/populations.csv"
scancel --batch --signal=USR1 "${array}_1"
is_empty() { [ -z "$(squeue --noheader)" ]; }
await is_empty
tail -n 20 "$out"/slurm/*.log
grep -q "were already there" "$out/slurm/shard-1.log"

soupstat "${job[@]}" --out local --quiet
for file in populations.csv runs.csv summary.csv conditions.csv population.png; do
    cmp "local/$file" "$out/$file"
done
echo "The cluster's tables are the local ones."
