#!/usr/bin/env bash
# Runs the manual's recipes for many machines on a real one-node Slurm and a real sshd, and compares
# their results with those of one machine. `make cluster` calls it.
#
# The servers listen on 127.0.0.1 alone and keep everything in a temporary home folder. Their
# packages are unpacked there too, since installing them would enable the system's own services.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly PACKAGES=(munge slurm-wlm-basic-plugins slurm-client slurmctld slurmd openssh-server
    rsync libpopt0)
readonly SEEDS=1..21 # for the manual's 1..10000; every shard gets a seed, and one gets two
readonly TICKS=8000  # for its 10000000
readonly manual=("$PWD"/docs/{sweeps,exploring}.md)

home=$(mktemp -d -t wits-cluster.XXXXXX)
readonly home root=$home/root
servers=()

# Everything runs without privileges. nss_wrapper gives the account the temporary home, so that
# logins start there and the real ~/.ssh is never read.
if ((EUID == 0)); then
    uid=$(id -u nobody) gid=$(id -g nobody)
    as_user=(setpriv --reuid="$uid" --regid="$gid" --clear-groups)
else
    uid=$EUID gid=$(id -g) as_user=()
fi
readonly path=$home/bin:$root/usr/bin:$root/usr/sbin:/usr/bin:/bin
readonly libraries=$root/plugins:$root/plugins/..
as_user+=(env -i HOME="$home" PATH="$path" LANG=C.UTF-8 SLURM_CONF="$home/slurm.conf"
    LD_LIBRARY_PATH="$libraries" LD_PRELOAD=libnss_wrapper.so
    NSS_WRAPPER_PASSWD="$home/passwd" NSS_WRAPPER_GROUP="$home/group")

user() { "${as_user[@]}" timeout --foreground 600 "$@"; }

fail() {
    echo "$*" >&2
    exit 1
}

# Servers -----------------------------------------------------------------------------------------

start() {
    "${as_user[@]}" setsid "$@" </dev/null &>"$home/${1##*/}.log" &
    servers=("$!" "${servers[@]}")
}

wait_until() {
    local deadline=$((SECONDS + 30))
    until "$@" &>/dev/null; do
        ((SECONDS < deadline)) || fail "After 30 s, this still fails: $*"
        sleep 0.2
    done
}

queue_is_empty() { [[ -z $(user squeue --noheader) ]]; }

# Slurm's jobs would outlive its servers, so they go first.
clean_up() {
    local status=$? pid
    trap '' HUP INT TERM
    set +e
    if [[ -e $home/slurmd-wlm.log ]]; then
        user scancel --partition=all
        (wait_until queue_is_empty)
    fi
    for pid in "${servers[@]}"; do
        kill "$pid"
        wait "$pid"
    done
    ((status == 0)) || find "$home" -maxdepth 2 \( -name '*.log' -o -name 'slurm-*.out' \) \
        -size +0 -exec tail -v -n 8 {} + >&2
    rm -rf "$home"
}

prepare_home() {
    make install PREFIX="$home" >/dev/null
    mkdir "$home/game"
    cp -R scripts assets "$home/game"
    sed -i 's/length = 120/length = 5/' "$home/game/scripts/crowd/params.lua" # short matches
    cd "$home"
    apt-get -qq -o APT::Sandbox::User="$(id -un)" download "${PACKAGES[@]}"
    for package in *.deb; do dpkg-deb --extract "$package" "$root"; done
    ln -s "$root"/usr/lib/*/slurm-wlm "$root/plugins"
    printf '%s\n' "root:x:0:0::/:/bin/false" "wits:x:$uid:$gid::$home:/bin/sh" >passwd
    echo "wits:x:$gid:" >group
    chmod 711 "$home" # munged insists that anyone can reach its socket
    chown -R "$uid:$gid" "$home"
}

# The node claims the processors that the recipes ask for, whatever the machine has.
start_slurm() {
    cat >slurm.conf <<END
ClusterName=wits
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$((port + 1))
SlurmdPort=$((port + 2))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=wits
SlurmdUser=wits
AuthInfo=socket=$home/munge.socket
PluginDir=$root/plugins
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=32
PartitionName=all Nodes=localhost Default=YES
END
    user mkdir state spool
    user mungekey --create --keyfile=munge.key
    start munged --foreground --key-file="$home/munge.key" --socket="$home/munge.socket" \
        --pid-file="$home/munged.pid" --seed-file="$home/munged.seed"
    wait_until user munge --no-input --socket=munge.socket
    start slurmctld-wlm -D
    start slurmd-wlm -D -N localhost -d "$root/usr/sbin/slurmstepd-wlm"
    wait_until node_is_idle
}

node_is_idle() { [[ $(user sinfo --noheader --format=%T) == idle ]]; }

# The recipes call plain `ssh`, and this one takes every host's name to mean our sshd.
start_sshd() {
    for key in host_key user_key; do user ssh-keygen -q -t ed25519 -N '' -f $key; done
    echo "wits $(<host_key.pub)" >known_hosts
    cat >sshd_config <<END
ListenAddress 127.0.0.1:$port
HostKey $home/host_key
AuthorizedKeysFile $home/user_key.pub
AuthenticationMethods publickey
DisableForwarding yes
StrictModes no
PidFile none
SetEnv PATH=$path LD_LIBRARY_PATH=$libraries LANG=C.UTF-8
END
    cat >ssh_config <<END
HostName 127.0.0.1
Port $port
IdentityFile $home/user_key
HostKeyAlias wits
UserKnownHostsFile $home/known_hosts
BatchMode yes
END
    printf '#!/bin/sh\nexec /usr/bin/ssh -F %s "$@"\n' "$home/ssh_config" >bin/ssh
    chmod 755 bin/ssh
    start "$root/usr/sbin/sshd" -D -e -f "$home/sshd_config"
    wait_until grep -q 'Server listening' sshd.log
}

# Recipes -----------------------------------------------------------------------------------------

# recipe TEXT...: prints the one code block of the manual that has every TEXT, with less to do.
recipe() {
    awk -v texts="$(printf '%s\n' "$@")" -v seeds=$SEEDS -v ticks=$TICKS '
        /^```/ {
            missing = 0
            for (i = split(texts, wanted, "\n"); i > 0; i--) missing += !index(block, wanted[i])
            gsub(/1\.\.10000/, seeds, block)
            gsub(/10000000/, ticks, block)
            if (!missing) { printf "%s", block; found++ }
            block = ""
            next
        }
        { block = block $0 "\n" }
        END { exit found != 1 }' "${manual[@]}" || fail "The manual needs one recipe with: $*"
}

run_recipe() {
    recipe "$@" >"$home/recipe.sh"
    user sh -e "$home/recipe.sh" &>"$home/recipe.log"
}

submit_recipe() {
    recipe '#SBATCH' "$@" >"$home/job.sh"
    user sbatch --wait "$home/job.sh"
}

merge_sweep() { run_recipe 'cat shard-*.csv'; }

# The merge does any runs that are missing, so the shards' rows must be counted before it.
check_sweep() {
    local rows
    rows=$(cat shard-*.csv | grep -c '^[0-9]')
    ((rows == $(wc -l <"$home/whole.csv") - 1)) || fail "The shards have $rows rows"
    merge_sweep
    cmp runs.csv "$home/whole.csv"
    rm runs.csv shard-*.csv
}

sweep_on_one_machine() {
    user touch shard-0.csv
    merge_sweep
    mv runs.csv "$home/whole.csv"
    rm shard-0.csv
}

sweep_with_slurm() {
    submit_recipe 'wits sweep'
    check_sweep
}

sweep_over_ssh() {
    run_recipe --sshlogin 'wits sweep'
    check_sweep
}

# These searches are too short to reach every `sometimes`, so their status may be 1. Their reports
# show whether they ran.
explore_on_one_machine() {
    recipe '#SBATCH' 'wits explore' >"$home/job.sh"
    for task in 1 2 3 4; do
        user env SLURM_ARRAY_TASK_ID=$task SLURM_CPUS_PER_TASK=1 sh "$home/job.sh" || true
    done
    sort findings-*.json >"$home/whole.jsonl"
    (($(wc -l <"$home/whole.jsonl") == 4)) || fail "Not every search made a report"
    rm -r findings*
}

# Every search leaves a picture, but whether it leaves a recording is luck.
check_findings() {
    local files file
    sort findings*.json* | diff "$home/whole.jsonl" -
    mapfile -t files < <(grep -o 'findings-[^"]*' "$home/whole.jsonl")
    for file in "${files[@]}"; do
        [[ -s $file ]] || fail "A report names $file, which is not here"
        [[ $file != *.wits ]] || user wits replay "$file" --headless >/dev/null
    done
    rm -r findings*
}

explore_with_slurm() {
    submit_recipe 'wits explore' || true
    check_findings
}

# From another folder than the one that the logins use, so that the findings have to be fetched.
explore_over_ssh() {
    user mkdir "$home/here"
    cd "$home/here"
    run_recipe --sshlogin 'wits explore' || true
    check_findings
}

announce() {
    printf '\n-- %s (at %d s)\n' "${*//_/ }" "$SECONDS"
    "$@"
}

trap clean_up EXIT
trap 'exit 1' HUP INT TERM

# Three ports in a row, below those that the system hands out. A server fails if its port is taken.
readonly port=$((20000 + RANDOM % 4000 * 3))

announce prepare_home
announce start_slurm
announce start_sshd
cd game
announce sweep_on_one_machine
announce sweep_with_slurm
announce sweep_over_ssh
announce explore_on_one_machine
announce explore_with_slurm
announce explore_over_ssh
