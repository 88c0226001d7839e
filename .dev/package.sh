# shellcheck shell=bash
# Makes the packages of `./dev package` in build/dist, from what `meson install` gives.

maintainer='The loopsim authors'
summary='Deterministic simulator of the Node.js event loop'

make_deb() {
  local staged=$1 version=$2 libc
  install -D -m 644 LICENSE "$staged/usr/share/doc/loopsim/copyright"
  gzip -9n "$staged/usr/share/man/man1/loopsim.1"
  mv "$staged/usr/share/zsh/"{site-functions,vendor-completions}
  libc=$(getconf GNU_LIBC_VERSION)
  mkdir "$staged/DEBIAN"
  cat >"$staged/DEBIAN/control" <<END
Package: loopsim
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: $maintainer
Section: devel
Priority: optional
Depends: libc6 (>= ${libc#glibc })
Suggests: nodejs (>= 20)
Description: $summary
 Shows a scenario or a JavaScript program phase by phase on a virtual clock,
 lists every order that timing can produce, and replays any of them.
END
  quietly dpkg-deb --root-owner-group --build "$staged" build/dist
}

make_tarball() {
  local staged=$1 version=$2 folder=$3
  mkdir -p "$folder/bin"
  cp "$staged/usr/bin/loopsim" "$folder/bin"
  cp "$staged/usr/share/man/man1/loopsim.1" "$staged/usr/share/loopsim/scenario.schema.json" README.md LICENSE "$folder"
  cat >"$folder/package.json" <<END
{
  "name": "loopsim",
  "version": "$version",
  "description": "$summary",
  "license": "MIT",
  "author": "$maintainer",
  "bin": { "loopsim": "bin/loopsim" },
  "man": "./loopsim.1",
  "os": ["$(node -p process.platform)"],
  "cpu": ["$(node -p process.arch)"]
}
END
  quietly npm pack --pack-destination build/dist "$folder"
}

# Meson's log of a real installation is what `ninja uninstall` reads, and after sudo it belongs to root.
install_under() (
  log=build/meson-logs/install-log.txt
  if [[ -f $log ]]; then
    mv "$log" "$log.kept"
    trap 'mv -f "$log.kept" "$log"' EXIT
  fi
  quietly meson install -C build --no-rebuild --strip --destdir "$1"
)

package() {
  use_node
  need npm dpkg-deb=dpkg gzip strip=binutils
  local work=$PWD/build/staging version prefix
  umask 022
  rm -rf "$work" build/dist
  mkdir -p "$work/deb" build/dist
  version=$(build/loopsim --version)
  prefix=$(meson introspect --buildoptions build |
    node -p "JSON.parse(fs.readFileSync(0)).find((option) => option.name === 'prefix').value")
  quietly ninja -C build documents
  install_under "$work/installed"
  mv "$work/installed$prefix" "$work/deb/usr"
  make_tarball "$work/deb" "${version#loopsim }" "$work/npm"
  make_deb "$work/deb" "${version#loopsim }"
  rm -rf "$work"
  ls build/dist/*
}
