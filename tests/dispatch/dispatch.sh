#!/usr/bin/env bash
# The cost model on described machines, the tuning file, and the waking of a device, which is the fake one.
# usage: dispatch.sh PROBE_ON_FAKE_DEVICE TUNING_FILE
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"
probe=$1 sample=$2
unset "${!CUDA_@}"
export XBLAS_NUM_THREADS=8 XBLAS_ISA=generic

# machine NAME GIGATRANSFERS LANES: what NVIDIA's driver and the kernel show of one card.
machine() {
    export FAKE_MACHINE=$scratch/machine
    local card=$FAKE_MACHINE/sys/bus/pci/devices/0000:01:00.0 facts=$FAKE_MACHINE/proc/driver/nvidia/gpus/0000:01:00.0
    mkdir -p "$card" "$facts" "$FAKE_MACHINE"/{dev,sys/module/nvidia}
    touch "$FAKE_MACHINE/dev/nvidiactl"
    printf 'Model: \t\t %s\nIRQ:   \t\t 42\n' "$1" >"$facts/information"
    echo "$2.0 GT/s PCIe" >"$card/max_link_speed"
    echo "$3" >"$card/current_link_width"
    echo 550.54 >"$FAKE_MACHINE/sys/module/nvidia/version"
}

# woken NAME GIGATRANSFERS LANES RATES: such a machine, on which a process has started the card.
woken() {
    machine "${@:1:3}"
    export FAKE_RATES=$4
    expect 0 'cublas +ready' "$probe" describe backends
}

# The order from which a routine goes to the GPU, or a million if it never does.
crossover() { "$probe" describe crossovers | grep -o -E "$1 +cu(da|blas) from [0-9]+" | grep -o -E '[0-9]+$' || echo 1000000; }

# between ROUTINE LEAST MOST WHAT
between() {
    local order
    order=$(crossover "$1")
    check "$4: $1 crosses over at $order" test "$order" -ge "$2" -a "$order" -le "$3"
}

expect 0 'none: every call stays on the CPU' "$probe" describe crossovers
expect 0 '^cpu: no GPU found$' "$probe" squares 200

# 60 threads at the generic kernels' rate stand for a desktop processor, and 256 for a server's.
XBLAS_NUM_THREADS=60
machine 'NVIDIA GeForce RTX 3050 Laptop GPU' 8 4
between dgemm 600 4000 "a card that has never been timed"
woken 'NVIDIA GeForce RTX 3050 Laptop GPU' 8 4 '8 0.15 0 3'
between dgemm 1000000 1000000 "a laptop"
between sgemm 600 2000 "a laptop"
woken 'NVIDIA GeForce RTX 4080' 16 16 '25 0.5 5 25'
between dgemm 500 1500 "a gaming card"
between sgemm 300 600 "a gaming card"
XBLAS_NUM_THREADS=256
between dgemm 1000000 1000000 "a gaming card in a server"

# Emulation on that card.
emulation() { FAKE_EMULATION=$1 expect 0 "emulated FP64: $2" "$probe" describe backends; }
expect 0 'emulated FP64: off, because it needs cuBLAS 13.1' "$probe" describe backends
emulation sound 'on; .* 5000 GFLOP'
between dgemm 500 2000 "an emulating card in a server"
XBLAS_FP64_EMULATION=off between dgemm 1000000 1000000 "with emulation off"
XBLAS_FP64_EMULATION=Off emulation sound 'off, as XBLAS_FP64_EMULATION asks'
emulation absent 'off, because cuBLAS does not offer'
emulation flushed 'off, because .* subnormal'
emulation finite 'off, because .* NaN or Inf'
XBLAS_FP64_EMULATION=on emulation fixed 'off, because .* different scales'
between dgemm 1000000 1000000 "after emulation has failed"
FAKE_RATES='25 0.5 0.55 25' emulation sound 'off, because it gains too little'

# On a card with fast doubles it is tried only when asked for, as by xblas tune, and then remembered.
woken 'NVIDIA B200' 32 16 '60 35 80 54'
emulation sound "off, because the card's own is fast"
XBLAS_FP64_EMULATION=on emulation sound on
emulation sound on

# The files of rates.
rm -r "$XDG_CACHE_HOME"
machine 'Any card' 16 16
guessed=$(crossover dgemm)
# spoilt COMMAND...: with that done to each file, the card is as if it had never been timed, and still starts.
spoilt() {
    rm -rf "$XDG_CACHE_HOME"
    woken 'Any card' 16 16 '25 0.5 0 25'
    between dgemm 1000000 1000000 "before $*"
    for rates in "$XDG_CACHE_HOME"/xblas/rates-*.txt; do "$@" "$rates"; done
    between dgemm "$guessed" "$guessed" "after $*"
    expect 0 'measured: sgemm 25000 and dgemm 500 GFLOP/s, link 25.0 GB/s' "$probe" describe backends
}
replaced_by() { rm "$2" && "$1" "$2"; }
spoilt sed -i 's/^double 4/double 3/; s/^double 5/double 6/'
spoilt truncate -s 30
spoilt replaced_by mkfifo
spoilt replaced_by mkdir
spoilt touch -d '40 days ago'
FAKE_RATES='2 0.05 0 2' expect 0 'sgemm 25000 and dgemm 500 ' "$probe" describe backends # beside another program
FAKE_RATES='25 25 0 25' expect 0 'dgemm 25000 ' "$probe" describe backends
between dgemm 500 1200 "once it has been found faster"
XDG_CACHE_HOME=$probe expect 0 'sgemm 25000 and dgemm 500 ' "$probe" describe backends
HOME='' XDG_CACHE_HOME='' expect 0 'sgemm 25000 and dgemm 500 ' "$probe" describe backends

woken 'NVIDIA H100 PCIe' 32 16 '49 58 0 54'
between dgemm 500 900 "an H100"
between dgesv 700 2500 "an H100"
wide=$(crossover dgemm)
check "fewer threads do not favour the GPU" test "$(XBLAS_NUM_THREADS=1 crossover dgemm)" -lt $((wide / 2))
woken 'NVIDIA H100 PCIe' 8 1 '49 58 0 0.6'
between dgemm $((10 * wide)) 1000000 "an H100 on one lane"

woken 'NVIDIA H100 PCIe' 32 16 '49 58 0 54'
XBLAS_NUM_THREADS=8
untuned=$(crossover dgemm)
expect 0 'no such file' "$probe" describe tuning
file=$(grep -o '/.*\.txt' output)
mkdir -p "$(dirname "$file")"
hardware="$("$probe" describe cpu | sed -n '2s/^ *//p'); $(getconf _NPROCESSORS_CONF) cores; NVIDIA H100 PCIe"

# save SED_SCRIPT: the sample of format 1, edited and then given its checksum.
save() {
    local hash=2166136261 byte
    sed "s|HARDWARE|$hardware|; $1" "$sample" >"$file"
    for byte in $(od -A n -t u1 -v "$file"); do
        hash=$(((hash ^ byte) * 16777619 & 0xffffffff))
    done
    printf 'end %08x\n' $hash >>"$file"
}

# ignored PATTERN
ignored() {
    expect 0 "ignored, because .*$1" "$probe" describe tuning
    between dgemm "$untuned" "$untuned" "with a file that $1"
}

save ''
expect 0 'in use, measured with 8 threads' "$probe" describe tuning
between dgemm 1800 2400 "with times that meet at 2048"
between dgesv 1 1500 "a routine without times"
XBLAS_NUM_THREADS=1 between dgemm 1 1000 "on fewer threads than were timed"
save '/^threads/a dgemm cpu1 256 400000\ndgemm cpu1 1024 12000000\ndgemm cpu1 4096 700000000'
XBLAS_NUM_THREADS=1 between dgemm 1500 4000 "with times for one thread"
between dgemm 1800 2400 "with times for one thread, on eight"
save '/^threads/a dnovel future 100 100'
between dgemm 1800 2400 "with a routine from a later release"
# With times for both back ends: a difference within the noise leaves the model's choice, and a clear one does not.
on_cuda() { save "/cublas 4096/a dgemm cuda 256 $(($1 * 20000))\\ndgemm cuda 1024 $(($1 * 160000))\\ndgemm cuda 4096 $(($1 * 625000))"; }
on_cuda 98 && expect 0 'dgemm +cublas from' "$probe" describe crossovers
on_cuda 70 && expect 0 'dgemm +cuda from' "$probe" describe crossovers
save 's/cpu 1024 4000000/cpu 1024 4000000\ndgemm cpu 1400 900000000\ndgemm cpu 1700 18000000/'
between dgemm 1700 2400 "with one time far out of line"
save 's/H100/A100/' && ignored 'other hardware'
save 's/550/535/' && ignored stale
save 's/tuning 1/tuning 2/' && ignored version
save 's/cpu 1024/cpu 8/' && ignored garbled
save '' && sed -i 's/62500000/62500001/' "$file" && ignored garbled
save '' && truncate -s -20 "$file" && ignored cut
: >"$file" && ignored cut
head -c 3000 "$probe" >"$file" && ignored garbled
rm "$file"

# Each of these products would save 0.2 s. The fake device is far slower than it claims, as a shared one would be.
# Under a limit on address space a start is waited for, so these do not depend on how soon it ends.
XBLAS_NUM_THREADS=1
unset FAKE_RATES
rm -r "$XDG_CACHE_HOME"
ulimit -v $((64 << 20))
XBLAS_PROFILE=calls.csv "$probe" squares 8 1000 1000 1000 1000 | tr '\n' '|' >output
asleep='cpu: waking the GPU would not have paid yet'
check "waking: $(cat output)" grep -q -E "^cpu\|$asleep\|$asleep\|cuda\|cuda\|" output
expect 0 '^dgemm,cuda,[0-9]+,[0-9.]+,256,[0-9.]+,[1-9][0-9]*000000,[0-9.]+,[0-9.]*[1-9][0-9.]*,$' cat calls.csv
expect 0 "^dgemm,cpu,2,.*,${asleep#cpu: }$" cat calls.csv
expect 0 '^cpu: the GPU is busy$' "$probe" squares 1500 700 700 200
XBLAS_NUM_THREADS=16 expect 0 '^cpu: the CPU is predicted to be faster$' "$probe" squares 1200 130
expect 0 '^cublas$' "$probe" system 700 1
FAKE_MISSING=cublas expect 0 '^cuda$' "$probe" squares 1500
XBLAS_DEVICE=5 expect 0 '^cpu: no GPU back end works' "$probe" squares 1600 1600 1600
finish
