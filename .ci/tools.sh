# What the scripts of this folder use to install their tools. They source it from the project's root.

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# Usage: install_debian PACKAGE...
install_debian() {
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

# Puts that Rust first on the path: from rustup, or else from conda-forge.
# Usage: use_rust VERSION [TARGET...]
use_rust() {
    local version=$1 home="$PWD/target/rust-$1"
    shift
    if [ ! -x "$home/bin/cargo" ]; then
        if rustup toolchain install --no-self-update --profile minimal "$version" "${@/#/--target=}"; then
            home=$(rustup run "$version" rustc --print sysroot)
        else
            micromamba create --quiet --yes --prefix "$home" -c conda-forge "rust=$version" "${@/#/rust-std-}"
        fi
    fi
    PATH="$home/bin:$PATH"
}
