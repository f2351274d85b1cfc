# SPDX-License-Identifier: GPL-3.0-or-later
# Reads summary.csv, then targets.csv. A point is a case, a variant and an x. Its ratio is the
# faster peer's figure over ours, so more is better. A table is printed only if it has rows.

function rounded(figure) {
    return sprintf(figure < 100 ? "%.3g" : "%.0f", figure)
}

function pair(point, library) {
    if (!((point, library) in best))
        return "-"
    return rounded(best[point, library]) " / " rounded(median[point, library])
}

# `figures` is `best` or `median`. Returns 0 where no peer ran.
function ratio(figures, point,    i, least) {
    for (i in PEERS)
        if ((point, PEERS[i]) in figures && (!least || figures[point, PEERS[i]] < least))
            least = figures[point, PEERS[i]]
    return least ? least / figures[point, "hls"] : 0
}

function label(point) {
    return name[point] (variant[point] == "-" ? "" : " " variant[point]) " " x[point]
}

# The figures of a peer's faster release. The newer is marked.
function peer_pair(point, library,    newer) {
    newer = library "5"
    if ((point, newer) in median && median[point, newer] < median[point, library])
        return pair(point, newer) " (5)"
    return pair(point, library)
}

function comparison(point,    ratios) {
    ratios = ratio(best, point) ? sprintf("%.2f / %.2f", ratio(best, point), ratio(median, point)) : "-"
    return sprintf(COMPARISON, label(point), pair(point, "hls"),
                   peer_pair(point, (point, "plain") in best ? "plain" : "openmpi"),
                   peer_pair(point, "mpich"), ratios)
}

function add(table, row) {
    rows[table] = rows[table] row "\n"
}

function show(table, title, heading) {
    if (rows[table])
        printf "\n%s\n%s\n%s", title, heading, rows[table]
}

function verdict(met) {
    return met ? "met" : "MISSED"
}

function admits(wanted, size) {
    return wanted ~ /^\.\./ ? size <= substr(wanted, 3) + 0 : wanted !~ /^[0-9]/ || wanted == size
}

# Adds a row for each variant of the case: its lowest ratio among the points that `wanted` admits.
function add_target(wanted_name, wanted, least, figures, remark,    i, point, worst) {
    for (i = 1; i <= count; i++) {
        point = points[i]
        if (name[point] == wanted_name && admits(wanted, x[point]) &&
            (!worst || ratio(figures, point) < ratio(figures, worst)))
            worst = point
        if (worst && (name[points[i + 1]] != wanted_name || variant[points[i + 1]] != variant[point])) {
            add(wanted ~ /^[*.]/ ? "worst" : "targets",
                comparison(worst) sprintf(TARGET, least, verdict(ratio(figures, worst) >= least)) remark)
            worst = ""
        }
    }
}

# How many times as long a ping-pong takes as `library` does at the point `other`.
function add_multiple(point, other, library, most,    factor) {
    if (!((other, library) in median))
        return
    factor = median[point, "hls"] / median[other, library]
    add("multiples", sprintf(MULTIPLE, label(point), label(other), sprintf("%.2f", factor)) \
                     sprintf(TARGET, most, verdict(factor <= most)))
}

function add_scale(point,    small, growth) {
    small = name[point] SUBSEP variant[point] SUBSEP 100
    growth = median[point, "hls"] / median[small, "hls"]
    add("scale", sprintf(SCALE, name[point], pair(small, "hls"), pair(point, "hls"),
                         sprintf("%.2f", growth)) sprintf(TARGET, 3, verdict(growth <= 3)))
}

function add_cache(point,    unshared) {
    unshared = median[point, "private"]
    add("cache", sprintf(CACHE, name[point] " " variant[point] " " x[point] / 2^20 " MiB",
                         pair(point, "alone"), pair(point, "private"), pair(point, "node"),
                         pair(point, "llc"),
                         sprintf("%.2f / %.2f / %.2f", unshared / median[point, "node"],
                                 unshared / median[point, "llc"], unshared / median[point, "alone"])))
}

# Only the examples and the refill have a target, and only with keys.
function add_check(point,    cost, row) {
    cost = median[point, "hls"] / median[point, "plain"]
    row = sprintf(SCALE, label(point), pair(point, "hls"), pair(point, "plain"),
                  sprintf("%.2f / %.2f", best[point, "hls"] / best[point, "plain"], cost))
    if (variant[point] == "keys" && name[point] !~ /one-entry|scalar|parts/)
        row = row sprintf(TARGET, 1.02, verdict(cost <= 1.02))
    add("checks", row)
}

function add_memory(point,    ours, theirs) {
    ours = median[point, "hls"] / 1024
    theirs = median[point, "openmpi"] / 1024
    add("memory", sprintf(MEMORY, name[point], int(ours), int(theirs), int(theirs - ours),
                          sprintf("%.2f", theirs / ours)))
}

# With pragmas beside it, a goal below 1 is for the part of their saving that is reached.
function add_peak(point,    plain, ours, pragmas, part, least) {
    plain = median[point, "plain"] / 1024
    ours = median[point, "hls"] / 1024
    pragmas = (point, "pragmas") in median ? median[point, "pragmas"] / 1024 : 0
    part = pragmas ? (plain - ours) / (plain - pragmas) : 0
    least = goal[name[point]]
    add("peak", sprintf(PEAK, label(point), rounded(plain), rounded(ours), sprintf("%.2f", plain / ours),
                        pragmas ? rounded(pragmas) : "-", pragmas ? sprintf("%.2f", part) : "-") \
                (least ? sprintf(TARGET, least, verdict((least < 1 ? part : plain / ours) >= least)) : ""))
}

# Threads also save what each process of an MPI takes. The goal is for what the pragmas save.
function add_site_memory(point,    saved, by_pragmas, in_all, least) {
    saved = median[point, "plain"] - median[point, "hls"]
    by_pragmas = saved / (median[point, "threads"] - median[point, "pragmas"])
    in_all = saved / (median[point, "plain"] - median[point, "pragmas"])
    least = goal[name[point]]
    add("site-memory", sprintf(SITE_MEMORY TARGET, label(point),
                               rounded(median[point, "plain"] / 1024), rounded(median[point, "hls"] / 1024),
                               rounded(median[point, "threads"] / 1024),
                               rounded(median[point, "pragmas"] / 1024), sprintf("%.2f", in_all),
                               sprintf("%.2f", by_pragmas), least, verdict(by_pragmas >= least)))
}

function add_turns(point,    most) {
    most = goal[name[point]]
    add("turns", sprintf(PROBE TARGET, label(point), sprintf("%.3f", median[point, "again"]),
                         sprintf("%.3f", median[point, "hls"]), most, verdict(median[point, "hls"] <= most)))
}

function add_cost(point, table,    factor, most) {
    factor = median[point, "hls"] / median[point, "plain"]
    most = goal[name[point]]
    add(table, sprintf(COST, label(point), pair(point, "plain"), pair(point, "hls"),
                        sprintf("%.3f / %.3f", best[point, "hls"] / best[point, "plain"], factor)) \
                (most ? sprintf(TARGET, most, verdict(factor <= most)) : ""))
}

BEGIN {
    PEAK = "%-32s %10s %10s %10s %10s %16s"
    SITE_MEMORY = "%-32s %10s %10s %10s %10s %10s %10s"
    COST = "%-32s %21s %21s %15s"
    split("openmpi mpich openmpi5 mpich5 plain", PEERS, " ")
    COMPARISON = "%-32s %21s %21s %21s %15s"
    TARGET = " %6s %s"
    SCALE = "%-32s %21s %21s %15s"
    CACHE = "%-32s %21s %21s %21s %21s %20s"
    MULTIPLE = "%-32s %-32s %8s"
    PROBE = "%-32s %21s %21s"
    MEMORY = "%-32s %10s %10s %10s %10s"
}

FNR == 1 || /^#/ { next }

NR == FNR {
    point = $1 SUBSEP $2 SUBSEP $3
    if (!(point in name))
        points[++count] = point
    name[point] = $1
    variant[point] = $2
    x[point] = $3
    best[point, $4] = $5
    median[point, $4] = $6
    next
}

/^(peak|cost|site)-/ { goal[$1] = $3; next }

$4 == "best" { add_target($1, $2, $3, best, " by the best"); next }

{ add_target($1, $2, $3, median) }

END {
    heading = sprintf(COMPARISON, "case, and bytes or ranks", "HLS", "Open MPI", "MPICH", "ratio")
    print heading >"table.txt"
    for (i = 1; i <= count; i++) {
        point = points[i]
        if (name[point] == "ping-pong" && x[point] == 8)
            add_multiple(point, "cache-line" SUBSEP "-" SUBSEP 64, "hardware", 1.7)
        if (name[point] == "ping-pong" && x[point] == 4096)
            add_multiple(point, "ping-pong" SUBSEP variant[point] SUBSEP 4104, "hls", 1.15)
        if ((point, "hardware") in best)
            add("limits", sprintf("%-32s %21s", label(point), pair(point, "hardware")))
        else if (name[point] ~ /^scale-/ && x[point] > 100)
            add_scale(point)
        else if (name[point] == "advise")
            add("advise", sprintf("%-32s %21s" TARGET, label(point), pair(point, "hls"), "1 s",
                                  verdict(median[point, "hls"] < 1e6)))
        else if (name[point] == "probe")
            add("probe", sprintf(PROBE, label(point), pair(point, "hls"), pair(point, "plain")))
        else if (name[point] == "report")
            add("report", sprintf("%-32s %21s", label(point), pair(point, "hls")))
        else if (name[point] ~ /^checks-/)
            add_check(point)
        else if (name[point] ~ /^cache-/)
            add_cache(point)
        else if (name[point] ~ /^peak-/)
            add_peak(point)
        else if (name[point] ~ /^cost-/)
            add_cost(point, "cost")
        else if (name[point] ~ /^site-memory-/)
            add_site_memory(point)
        else if (name[point] ~ /^site-turns-/)
            add_turns(point)
        else if (name[point] ~ /^site-/)
            add_cost(point, "site")
        else if (name[point] ~ /^memory-/)
            add_memory(point)
        else if ((point, "hls") in best)
            print comparison(point) >"table.txt"
    }
    heading = heading sprintf(TARGET, "target", "by the median")
    print "\nTimes are in microseconds, as best / median. (5) marks Open MPI 5 and MPICH 5."
    show("limits", "What the hardware allows", sprintf("%-32s %21s", "case, and bytes", "time"))
    show("targets", "Against the fastest peer; for access-*, against plain globals", heading)
    show("worst", "The worst size of each sweep", heading)
    show("multiples", "Against the hardware, and against the next size",
         sprintf(MULTIPLE " %s", "case, and bytes", "against", "factor", "at most"))
    show("scale", "The cost per rank, with memory in KiB",
         sprintf(SCALE " %s", "case", "100 ranks", "1,000 ranks", "growth", "at most"))
    show("cache", "A step, and the gain over no sharing",
         sprintf(CACHE, "program and table", "one rank alone", "no sharing", "node",
                 "cache level(llc)", "node / llc / alone"))
    show("checks", "The default checks, with protection keys if the machine has them, and without",
         sprintf(SCALE " %s", "case, and ranks or bytes", "default", "--no-check", "cost", "at most"))
    show("advise", "hlsprof advise", sprintf("%-32s %21s %6s", "misses, and objects", "time", "target"))
    show("probe", "hlsprof's probe", sprintf(PROBE, "kernel, and bytes", "relative latency", "true contention"))
    show("report", "hlsprof report --html, with memory in KiB", sprintf("%-32s %21s", "samples", "cost"))
    show("peak", "Peak memory of unmodified programs, in MiB",
         sprintf(PEAK " %s", "program, and ranks", "plain", "hlsshare", "factor", "pragmas",
                 "of their saving", "at least"))
    show("cost", "Processor time on two ranks; for lookups, of a million",
         sprintf(COST " %s", "case, and MiB", "plain", "hlsshare", "factor", "at most"))
    show("site", "Pragmas between two processes; for hls-barrier and hls-single, beside MPI_Barrier",
         sprintf(COST " %s", "case, MPI and size", "plain", "hlscc --mpi", "factor", "at most"))
    show("turns", "Calls on private buffers, against the MPI's own build",
         sprintf(PROBE " %s", "case, MPI and size", "that build again", "hlscc --mpi", "at most"))
    show("site-memory", "Memory (PSS) in MiB; the saving between processes, against all that threads save and the pragmas' part",
         sprintf(SITE_MEMORY " %s", "program, MPI and ranks", "processes", "pragmas", "threads", "pragmas",
                 "of all", "of part", "at least"))
    show("memory", "Memory (PSS) on 8 ranks, in MiB",
         sprintf(MEMORY, "program", "HLS", "Open MPI", "saved", "ratio"))
}
