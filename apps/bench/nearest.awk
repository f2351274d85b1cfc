# SPDX-License-Identifier: GPL-3.0-or-later
# Reads a file of samples twice, and keeps those that were taken while the cores were near: at less
# than twice the least distance (see distance.h). A series that has none is kept whole.
BEGIN { FS = "," }

# The bare threads' first sample is the distance for the others.
function source() { return $1 == "hardware" ? "threads" : "ranks" }
$2 ~ /distance$/ || $1 $2 $3 == "hardwarecache-line-" {
    distance = $5
    if (!(source() in least) || distance < least[source()])
        least[source()] = distance
    if ($1 != "hardware")
        next
}

{
    series = $1 FS $2 FS $3 FS $4
    limit = 2 * least[source()]
    if (NR == FNR && (!(series in nearest) || distance < nearest[series]))
        nearest[series] = distance
    if (NR > FNR && (distance <= limit || nearest[series] > limit))
        print
    distance = $1 == "hardware" ? distance : 0
}
