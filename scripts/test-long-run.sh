#!/usr/bin/env bash
# Runs the steps of docs/new-count.md as written, but for a small N. Two folders stand in for two
# machines, which have files of an earlier count. One job fails, and one file does not come back.
# Needs GNU parallel and rsync.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
binary=$(realpath "${NQ_FAST:-$root/target/release/nq-fast}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir bin here one two
ln -s "$binary" bin/nq-fast
export PATH=$work/bin:$PATH PARALLEL_HOME=$work/parallel WORK=$work

cat > bin/as-if-remote <<'END'
#!/usr/bin/env bash
# Takes the place of ssh: runs a command in the folder that is named as the host.
# As sshd does, it sets SHELL, without which GNU parallel runs nothing and reports success.
cd "$WORK/$1" || exit 255
shift
[[ $1 != -- ]] || shift
if [[ $* == *'rsync --server --sender'* ]] && mkdir "$WORK/lost-once" 2> /dev/null; then exit 255; fi
SHELL=$BASH PATH=$PWD:$PATH exec bash -c "$*"
END
cat > two/nq-fast <<'END'
#!/usr/bin/env bash
if mkdir "$WORK/failed-once" 2> /dev/null; then exit 1; fi
exec "$WORK/bin/nq-fast" "$@"
END
chmod +x bin/as-if-remote two/nq-fast

for machine in one two; do
    mkdir "$machine/shards"
    for shard in {1..8}; do nq-fast count 12 --shard "$shard/8" --checkpoint "$machine/shards/$shard.nq" 2> /dev/null; done
done

cd here
printf '1/as-if-remote %s\n' one two > machines
# shellcheck disable=SC2016
sed -n '/^```sh$/,/^```$/{/^```/!p}' "$root/docs/new-count.md" | sed 's/^n=29 shards=.*/n=16 shards=8/' > steps.sh
bash -euo pipefail steps.sh > log 2>&1 || { cat log && exit 1; }
[[ -d $work/failed-once && -d $work/lost-once && $(< count.txt) == 14772512 ]]
grep -q 'weights passed' report.txt
grep -q 'No fault' report.txt
grep -q 'No fault' report-plain.txt
grep -q 'as-if-remote one' jobs.log
grep -q 'as-if-remote two' jobs.log
echo "the steps to a new count give Q(16) = $(< count.txt)"
