#!/usr/bin/env bash
# Which GPU the survey finds on described machines, and how much of its memory an MPI rank takes.
# usage: machines.sh SURVEY PROBE_ON_FAKE_DEVICE
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"
survey=$1 probe=$2
unset "${!CUDA_@}" "${!SLURM_@}"
export FAKE_MACHINE=$scratch/machine

# put FILE LINE...
put() { mkdir -p "$(dirname "$FAKE_MACHINE/$1")" && printf '%s\n' "${@:2}" >"$FAKE_MACHINE/$1"; }

# machine FILE...: a new one that has only these.
machine() {
    rm -rf "$FAKE_MACHINE"
    for file; do put "$file"; done
}

# card MINOR NAME LANES PCI_DEVICE
card() {
    local address=0000:0$1:00.0
    put "proc/driver/nvidia/gpus/$address/information" "Model:   $2" "GPU UUID:   GPU-abc$1-0123" "Device Minor:   $1"
    put "sys/bus/pci/devices/$address/max_link_speed" '8.0 GT/s PCIe'
    put "sys/bus/pci/devices/$address/current_link_width" "$3"
    put "sys/bus/pci/devices/$address/device" "0x$4"
    put "dev/nvidia$1"
}

# finds PATTERN [NUMBER]
finds() { expect 0 "$1" "$survey" "$FAKE_MACHINE" "${2:-0}"; }

machine dev/nvidiactl
finds '^NVIDIA: ,'
CUDA_VISIBLE_DEVICES=3 finds '^NVIDIA: ,'
CUDA_VISIBLE_DEVICES='' finds ^none
card 0 'Tesla T4' 4 1eb8 && card 1 'NVIDIA H100' 16 2330 && card 2 'NVIDIA A100' 8 20b0 && card 3 'NVIDIA H100' 2 2330
finds 'H100, 16 GB/s'
finds 'H100, 2 GB/s' 1
finds T4 3
CUDA_VISIBLE_DEVICES=2 finds 'A100, 8 GB/s'
CUDA_VISIBLE_DEVICES=GPU-abc0 finds T4
CUDA_VISIBLE_DEVICES=GPU-abc0-0123,GPU-abc2-0123 finds A100 1
CUDA_VISIBLE_DEVICES=MIG-GPU-abc2-0123/1/0 finds A100
CUDA_VISIBLE_DEVICES=MIG-5678 finds ^NVIDIA
for nothing in '' -1 4 NoDevFiles; do
    CUDA_VISIBLE_DEVICES=$nothing finds ^none
done
export CUDA_DEVICE_ORDER=PCI_BUS_ID
finds T4
CUDA_VISIBLE_DEVICES=2,1 finds 'H100, 16' 1
CUDA_VISIBLE_DEVICES=0,2,-1,1 finds T4 2

# gets MIB ANSWER: whether the second of four ranks can allocate that much of the fake device's 1024.
gets() {
    OMPI_COMM_WORLD_LOCAL_RANK=1 OMPI_COMM_WORLD_LOCAL_SIZE=4 expect 0 "^$2$" "$probe" allocate "$1"
}
launcher_has() { put "proc/$$/environ" && printf 'A=1\0%s\0' "$1" >"$FAKE_MACHINE/proc/$$/environ"; }

gets 257 refused
export CUDA_VISIBLE_DEVICES=1
launcher_has B=2 && gets 513 granted
launcher_has CUDA_VISIBLE_DEVICES=0,1 && gets 257 granted && gets 513 refused
launcher_has CUDA_VISIBLE_DEVICES=1 && gets 257 refused
SLURM_GPUS_ON_NODE=4 gets 513 granted
launcher_has B=2 && SLURM_GPUS_ON_NODE=1 gets 257 refused

rm "$FAKE_MACHINE"/dev/nvidia{0,1} # as in a container
CUDA_VISIBLE_DEVICES=0 finds A100
unset CUDA_VISIBLE_DEVICES

machine dev/dxg usr/lib/wsl/lib/libd3d12.so && finds ^none
machine dev/dxg usr/lib/wsl/lib/libcuda.so.1 && finds ^NVIDIA
machine dev/dxg usr/lib/wsl/drivers/nv_dispi.inf_amd64_0/libcuda.so.1.1 && finds ^NVIDIA
machine dev/nvgpu/igpu0/ctrl && put proc/device-tree/model 'NVIDIA Jetson AGX Orin' && finds '^NVIDIA: .*Orin'
machine dev/nvidiactl dev/kfd && CUDA_VISIBLE_DEVICES='' finds ^AMD

machine dev/dri/renderD12{8,9}
put sys/class/drm/renderD128/device/uevent PCI_ID=8086:A7A0 PCI_SLOT_NAME=0000:00:02.0
finds ^none
put sys/class/drm/renderD129/device/uevent PCI_ID=8086:0BD5 PCI_SLOT_NAME=0000:03:00.0
finds '^Intel: Intel Max'
put sys/class/drm/renderD129/device/uevent PCI_ID=8086:56A0 PCI_SLOT_NAME=0000:03:00.0
finds '^Intel: Intel GPU 56a0'
XBLAS_NUM_THREADS=8 XBLAS_ISA=generic expect 0 'sgemm +clblast from' "$probe" describe crossovers

XBLAS_BACKEND=cublas expect 0 'giving up the cublas back end, and finishing its work on the CPU' "$probe" reset 50
check "around a reset: $(cat output)" grep -q -P -z 'cublas\ncpu' output
finish
