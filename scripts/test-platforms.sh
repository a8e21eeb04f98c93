#!/usr/bin/env bash
# Tries other platforms from Linux on x86-64.
#
# usage: test-platforms.sh [windows] [i686] [wasm] [lint]    NQ_FAST may name a Linux binary to compare with
#
#   windows  the command under Wine     needs wine, gcc-mingw-w64-x86-64
#   i686     the command on 32 bits     needs qemu-user, gcc-i686-linux-gnu, libc6-dev-i386-cross
#   wasm     the library under Node     needs node
#   lint     clippy for macOS and MSVC
#
# All need micromamba, which fetches a Rust with the libraries for those targets.
set -euo pipefail
cd "$(dirname "$0")/.."
native=$(realpath -m "${NQ_FAST:-target/release/nq-fast}")
[[ -n ${NQ_FAST:-} ]] || cargo build --quiet --locked --release

version=1.96.0
toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/nq-fast/rust-platforms
[[ -d $toolchain ]] || micromamba create --quiet --yes --prefix "$toolchain" --channel conda-forge \
    {rust,rust-src,rust-std-{wasm32-unknown-unknown,aarch64-apple-darwin,x86_64-pc-windows-msvc}}="$version"
export PATH=$toolchain/bin:$PATH CARGO_TARGET_DIR=$PWD/target/platforms
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc CARGO_TARGET_I686_UNKNOWN_LINUX_GNU_LINKER=i686-linux-gnu-gcc
export CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The standard library is built too, by an unstable option that this allows on a stable toolchain.
build() {
    RUSTC_BOOTSTRAP=1 cargo build --quiet --locked -Zbuild-std --target "$1" --config profile.dev.package.nq-fast.opt-level=1
}

# Usage: check COMMAND...
check() (
    cd "$work"
    for request in 'count 0..16' 'count 13 --unique' 'count 14 --format-version 2' 'count 12 --block r3c5' \
        'list 10 --format compact' 'solve 5000 --random --seed 7' 'solve 200 --queen r3c4 --random --seed 5' \
        'count 20 --approximate --probes 20000 --seed 3' 'export 8 --queen b4 --format dimacs' \
        'count 14 --superqueens --unique' 'count 17 --toroidal' 'count 9x40 --queens 4' 'count 41 --symmetric quarter-turn' \
        'count 34 --limit 10' 'list 20 --limit 3' 'list 9 --random --seed 2' 'list 20 --random --seed 2 --limit 5'; do
        read -ra words <<< "$request"
        cmp <("$native" "${words[@]}" 2> /dev/null) <("$@" "${words[@]}" 2> /dev/null || echo failed)
    done
    "$native" list 8 | "$@" verify --complete
    echo 0 1 2 3 | "$@" verify > /dev/null 2>&1 || status=$?
    ((status == 1))

    # Shards of version 4 from the two platforms add up.
    rm -f half-[12].nq
    "$@" count 15 --superqueens --shard 1/2 --checkpoint half-1.nq
    "$native" count 15 --superqueens --shard 2/2 --checkpoint half-2.nq
    "$@" audit half-2.nq > /dev/null
    [[ $("$native" merge half-[12].nq) == 32516 ]]

    # A count is killed part-way, and Linux finishes it.
    rm -f begun.nq
    "$@" count 19 --kernel portable --threads 1 --checkpoint begun.nq --checkpoint-interval 0.05 > /dev/null &
    until grep -qs '^done .* [1-9][0-9]*$' begun.nq; do
        kill -0 $!
        sleep 0.05
    done
    kill -KILL $!
    wait $! 2> /dev/null || true
    "$native" status begun.nq --json | grep -q '^{.*"finished":false'
    [[ $("$native" count 19 --checkpoint begun.nq --no-lock) == 4968057848 ]]
)

windows() {
    local binary=$work/nq-fast.exe
    build x86_64-pc-windows-gnu
    cp "$CARGO_TARGET_DIR/x86_64-pc-windows-gnu/debug/nq-fast.exe" "$binary"
    x86_64-w64-mingw32-gcc -shared -o "$work/bcryptprimitives.dll" tests/platforms/bcryptprimitives.c
    x86_64-w64-mingw32-gcc -o "$work/hold.exe" tests/platforms/hold.c
    export WINEPREFIX=$CARGO_TARGET_DIR/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
    wine "$binary" --version > /dev/null 2>&1
    check wine "$binary"
    (
        cd "$work"
        wine hold.exe held.nq &
        [[ $(wine "$binary" count 18 --threads 1 --checkpoint held.nq --checkpoint-interval 0.02 2> said) == 666090624 ]]
        wait $!
        grep 'another program' said
        [[ $("$native" merge held.nq) == 666090624 ]]
    )
    echo "Windows: ok under Wine"
}

i686() {
    build i686-unknown-linux-gnu
    check qemu-i386 -L /usr/i686-linux-gnu "$CARGO_TARGET_DIR/i686-unknown-linux-gnu/debug/nq-fast"
    echo "i686: ok"
}

wasm() {
    cargo build --quiet --manifest-path tests/platforms/Cargo.toml --target wasm32-unknown-unknown
    node tests/platforms/wasm.mjs "$CARGO_TARGET_DIR/wasm32-unknown-unknown/debug/nq_fast_wasm.wasm"
}

lint() {
    cat > "$work/archive" << 'END'
#!/usr/bin/env bash
for word; do [[ $word != *.a ]] || touch "${word#-out:}"; done
END
    chmod +x "$work/archive"
    for target in aarch64-apple-darwin x86_64-pc-windows-msvc; do
        # A dependency of the benchmarks has some C. Nothing is linked, so an empty archive will do.
        TARGET_CC=true TARGET_AR=$work/archive cargo clippy --quiet --locked --all-targets --target "$target" -- -D warnings
        echo "$target: clippy passes"
    done
}

(($# > 0)) || set -- windows i686 wasm lint
for platform; do
    case $platform in
        windows) windows ;;
        i686) i686 ;;
        wasm) wasm ;;
        lint) lint ;;
        *) echo "no such platform: $platform" >&2 && exit 2 ;;
    esac
done
