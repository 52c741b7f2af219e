# shellcheck shell=bash disable=SC2154
# A driver with sharing of its own: Debian's Mesa, as rusticl over zink and lavapipe. It needs root.
# Afterwards, "$work/run COMMAND" runs anything under this checkout on that driver.

system=$work/root prefix=$work/prefix expected=c_tests/check/native/expected.txt
as_root=()
((EUID == 0)) || as_root=(sudo)
need "${basic_packages[@]}" mmdebstrap debian-archive-keyring

if [[ ! -d $system ]]; then
    step "Installing Mesa from trixie-backports"
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
    mirror=${mirror:-http://deb.debian.org/debian}
    mesa=(mesa-opencl-icd mesa-vulkan-drivers libegl-mesa0 libglx-mesa0 libgl1-mesa-dri)
    "${as_root[@]}" rm -rf "$system.new"
    "${as_root[@]}" mmdebstrap --quiet --variant=apt --include=ocl-icd-libopencl1,libegl1,libgl1,libgles2,libopengl0 \
        --customize-hook="chroot \"\$1\" apt-get -qq -y -t trixie-backports install ${mesa[*]} >/dev/null" \
        trixie "$system.new" "deb $mirror trixie main" "deb $mirror trixie-backports main"
    "${as_root[@]}" mv "$system.new" "$system"
fi
cc -shared -fPIC -Wall -Wextra -Werror c_tests/check/native/devices.c -o "$work/devices.so"
"${as_root[@]}" install -m 644 "$work/devices.so" "$system/usr/lib"

# The mounts are the command's own, and go with it.
vulkan=$(cd "$system" && echo usr/share/vulkan/icd.d/lvp_icd*.json)
cat >"$work/inside" <<END
#!/usr/bin/env bash
set -e
system=${system@Q}
for folder in ${root@Q} ${target@Q} /proc /sys; do
    mkdir -p "\$system\$folder"
    mount --rbind "\$folder" "\$system\$folder"
done
mount -t tmpfs tmpfs "\$system/dev/shm"
ulimit -v 16000000 -c 0
exec chroot --userspec=$EUID:$(id -g) "\$system" env -i -C "\$PWD" HOME=${work@Q} PATH=/usr/bin XDG_RUNTIME_DIR=/tmp \\
    LD_PRELOAD=/usr/lib/devices.so RUSTICL_ENABLE=zink:0 LIBGL_ALWAYS_SOFTWARE=1 MESA_LOADER_DRIVER_OVERRIDE=zink \\
    VK_DRIVER_FILES=/$vulkan CLGL_SHARING=off "\$@"
END
printf '#!/usr/bin/env bash\nexec %s unshare --mount %q "$@"\n' "${as_root[*]}" "$work/inside" >"$work/run"
chmod +x "$work"/{inside,run}

install_package "$prefix"
clgl=("$work/run" "$prefix/bin/clgl")

step "What any version must do"
"${clgl[@]}" check core/{buffer/storage/static_draw,format/{2d,renderbuffer}/rgba8}/{host,kernel} \
    gles3/format/2d/rgba8/{host,kernel} 2>&1 | tee "$work/basic.log"
grep -q "sharing was native" "$work/basic.log"
grep -q " 8 passed, 0 failed, 0 skipped" "$work/basic.log"
for example in c_suite mixed_suite; do
    cmake -S "examples/$example" -B "$work/$example" -DCMAKE_PREFIX_PATH="$prefix" \
        -DCLGL_CARGO_TARGET_DIR="$target" --log-level=WARNING
    cmake --build "$work/$example" | sed '/^\[/d'
    "$work/run" "$work/$example/$example" | tee "$work/$example.log"
done

step "The helpers' tests, and clgl check"
tests=$(cargo test --package clgl-helpers --lib --locked --no-run 2>&1 | sed -n 's/.*(\(.*deps\/clgl_helpers-.*\))$/\1/p')
"$work/run" "$tests" --test-threads=1 >"$work/tests.log" 2>&1 || true
# Mesa strays outside its memory in these, so that only their blame is the same in every run.
erratic=('*/map' '*/texture_buffer/*/host')
"${clgl[@]}" check -j "$jobs" "${erratic[@]/#/--filter=}" &>"$work/erratic.log" || true
# An update before the first acquire is a race, which Mesa loses nearly always.
"${clgl[@]}" check -j "$jobs" "${erratic[@]/#/--skip=}" --skip='*/buffer/updated_before_*' \
    --json "$work/report.json" --html "$work/report.html" &>"$work/check.log" || true
{
    # shellcheck disable=SC2016
    dpkg-query --admindir="$system/var/lib/dpkg" -W -f 'Mesa ${source:Upstream-Version}\n' mesa-opencl-icd
    grep -hE ' (passed|skipped|FAILED)$' "$work"/{c,mixed}_suite.log
    sed -n 's/; finished in .*//p; /^test .* FAILED$/p' "$work/tests.log"
    sed -n '/^clgl: findings: /,$ { s/^clgl: //; s/ on zink .*//; s/ in [0-9.]* s:/:/; p }' "$work/check.log"
    grep -o 'At fault: .*' "$work/erratic.log" | sort -u | sed 's/^/erratic checks: /'
} >"$work/results.txt"
grep -q '^test result: ' "$work/results.txt"
grep -q '^clgl check: [1-9]' "$work/results.txt"

if diff -u "$expected" "$work/results.txt"; then
    echo "The results are those in $expected"
elif [[ $(head -n 1 "$expected") == "$(head -n 1 "$work/results.txt")" ]]; then
    echo "The results differ from those in $expected. The logs are in $work" >&2
    exit 1
else
    echo "This is another version of Mesa, so the differences above fail nothing"
fi
