#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each source of knowledge about a node outranks the one before: its subtype, the calibration, the
# firmware, the user.
# shellcheck source=helpers.bash
source "$TESTS/hlsinfo/helpers.bash"

# One kind, even if a socket has two nodes of it.
expect_kinds '0,1 - 0,1 -' 'package:2 [numa] core:2 pu:1' ''
expect_kinds '0 - 0 -' 'package:2 [numa(memory=1000MB)] [numa(memory=1020MB)] core:2 pu:1'

lstopo-no-graphics -i 'package:2 [numa] core:2 pu:1' --of xml - |
    sed 's/type="NUMANode"/& subtype="HBM"/' >all-hbm.xml
expect_kinds '1 1 1 1' all-hbm.xml '.ranks[2]'

readonly small='[numa(memory=1000MB)]'
lstopo-no-graphics -i "package:1 $small $small $small [numa(memory=9000MB)] core:2 pu:1" four.xml
expect_kinds '0 - 0 3' four.xml
sed -i 's/type="NUMANode" os_index="1"/& subtype="HBM"/' four.xml
expect_kinds '0 1 0 3' four.xml

# Node 1 is in the group of node 0, so its lead is noise.
export HLS_CALIBRATION=measured
printf '\xef\xbb\xbf%s\r\n\r\n' 'hls-calibration 1' >measured
printf '%s %s %s 1 1 %s 1 1 1 1 %s\r\n' 0 1000000000 2 100 90 1 1000000000 2 120 80 \
    2 1000000000 1 400 110 3 9000000000 3 20 60 >>measured
expect_kinds '0 2 3 3' four.xml
expect_equal '{"value":400,"source":"measured"}' "$(jq -c '.nodes[2].bandwidth' out)"

for figure in 0:100 1:400 2:390 3:20; do
    hwloc-annotate four.xml four.xml "numa:${figure%:*}" memattr Bandwidth 0x3 "${figure#*:}"
done
expect_kinds '0 1,2 3 3' four.xml
expect_status 0 hlsinfo --topology four.xml
expect_match '^ +1 +0-1 +HBM +high_bw +(953.7|1000.0) MiB +400 MiB/s \(firmware\) +80 ns \(measured\)$' out

HLS_NODE_KINDS=' 2 = default, 0-1=LARGE_CAP,3=high_bw,' expect_kinds '2 3 2 0,1' four.xml

# Nodes that the job may not use.
sed 's/allowed_nodeset="[^"]*"/allowed_nodeset="0x00000005"/' four.xml >allowed.xml
HLS_NODE_KINDS=3=high_bw expect_kinds '0 2 0 -' allowed.xml

# A calibration that cannot be used is named once, and none of it counts.
while read -r edit complaint; do
    sed "$edit" measured >bad
    HLS_CALIBRATION=bad expect_kinds '0 1,2 0 3' four.xml
    expect_equal 1 "$(grep -c "ignoring 'bad', which $complaint" err)"
done <<'TABLE'
1s/1/2/          comes from a newer HLS
1d               is not a calibration
$s/60/x/         is damaged
$s/9000000/1000/ describes other memory
TABLE
