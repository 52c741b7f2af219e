# shellcheck shell=bash disable=SC2154
# 64-bit Arm Linux, fully optimised.
# shellcheck source=scripts/linux.sh
source scripts/linux.sh
test_linux aarch64-linux-gnu arm64 aarch64-unknown-linux-gnu qemu-aarch64 -cpu cortex-a72

step "clgl check"
aarch64-linux-gnu-gcc -O2 -Wall -Wextra -Werror -shared -fPIC c_tests/support/qemu/own_path.c -o "$work/bin/own_path.so"
# Beside the command, which finds the layer from its own path.
clgl="$work/tests/moved prefix/bin/emulated-clgl"
install /dev/stdin "$clgl" <<END
#!/usr/bin/env bash
export OWN_PATH=\$0 QEMU_SET_ENV=LD_PRELOAD=own_path.so LD_LIBRARY_PATH="$work/bin"
exec "$work/bin/run" "\${0%/*}/clgl" "\$@"
END
# Emulation is slow, so a part of each group has to do, unless CLGL_TEST_SHARD=1/1 asks for all.
# The skipped checks are those that PoCL 3.1 fails with no GL and no layer, as on x86-64.
"$clgl" check --sharing auto --quick --shard "${CLGL_TEST_SHARD:-1/16}" --jobs "$jobs" --test-timeout 300 \
    --skip='*/'{{r16f,67x33x1,query/texture_buffer}/kernel,'command/texture_buffer/*/'{'copy_*',fill,map}}
