#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Tachyon, whose scene is in a library's globals, draws one image on any number of ranks.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# The system's choice of libtachyon may be one without MPI.
ln -s /usr/lib/x86_64-linux-gnu/libtachyon-openmpi.so.0 libtachyon.so.0
export LD_LIBRARY_PATH=$PWD

cat >scene.dat <<'END'
BEGIN_SCENE
RESOLUTION 160 120
CAMERA ZOOM 1 ASPECTRATIO 1 ANTIALIASING 0 RAYDEPTH 6
    CENTER 0 1 -5 VIEWDIR 0 -0.1 1 UPDIR 0 1 0
END_CAMERA
LIGHT CENTER 4 5 -4 RAD 0.2 COLOR 1 1 1
SPHERE CENTER 0 0.5 0 RAD 1.5
    TEXTURE AMBIENT 0.1 DIFFUSE 0.6 SPECULAR 0.4 OPACITY 1 COLOR 1 0.3 0.2 TEXFUNC 0
PLANE CENTER 0 -1 0 NORMAL 0 1 0
    TEXTURE AMBIENT 0.1 DIFFUSE 0.9 SPECULAR 0 OPACITY 1 COLOR 0.3 0.5 1 TEXFUNC 0
END_SCENE
END

# draw LAUNCHER RANKS IMAGE
draw() {
    "$1" -n "$2" tachyon-nox scene.dat +V -format PPM -o "$3" >log
    expect_match "Total CPUs: $2\$" log
}

draw openmpi_run 4 theirs.ppm
for ranks in 1 4; do
    draw hlsrun $ranks ours-$ranks.ppm
    cmp theirs.ppm ours-$ranks.ppm
done
