// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

//go:build unix

package main

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
)

func duration(ns float64) string {
	for _, unit := range []string{"ns", "µs", "ms"} {
		if ns < 999.5 {
			return fmt.Sprintf("%.3g %s", ns, unit)
		}
		ns /= 1000
	}
	return fmt.Sprintf("%.3g s", ns)
}

func (v verdict) holds() string {
	if len(v.misses) == 0 {
		return "yes"
	}
	return "**no: " + strings.Join(v.misses, ", ") + "**"
}

// targetTable lists the goals, or the floors.
func (r results) targetTable(rows []target, kind string) string {
	var out strings.Builder
	held, total := 0, 0
	for _, t := range rows {
		if t.threaded() || t.kind() != kind {
			continue
		}
		v, size := r.judge(t), ""
		if v.peer.outBytes > 0 {
			size = fmt.Sprintf("%.2f", v.ours.outBytes/v.peer.outBytes)
		}
		fmt.Fprintf(&out, "| %s | %s | %s | %s | %s | %s | %.2f | %g | %.0f | %g | %s | %s |\n", t.op, t.workload, duration(v.ours.ns),
			duration(v.peer.ns), v.peerOp, duration(r[t.copySubject()].ns), v.ratio, t.speedup, v.ours.allocs, t.maxAllocs, size, v.holds())
		total++
		if len(v.misses) == 0 {
			held++
		}
	}
	if total == 0 {
		return ""
	}
	return fmt.Sprintf("Of %d %ss, %d hold:\n\n", total, kind, held) +
		"| Operation | Workload | Ours | Peer | Fastest peer | One copy | Speedup | Target | Allocations | At most | Size | Holds |\n" +
		"|---|---|--:|--:|---|--:|--:|--:|--:|--:|--:|---|\n" + out.String() + "\n"
}

func (r results) threadTable(rows []target) string {
	var out strings.Builder
	for _, t := range rows {
		if !t.threaded() {
			continue
		}
		v, one, two := r.judge(t), r[t.inCpp(t.versus[0])].ns, r[t.inCpp(t.op)].ns
		fmt.Fprintf(&out, "| %s | %s | %s | %s | %.2f | %g | %s | %s | %s | %.2f |\n", strings.TrimSuffix(t.op, "-threads"), t.workload,
			duration(v.peer.ns), duration(v.ours.ns), v.ratio, t.speedup, v.holds(), duration(one), duration(two), one/two)
	}
	if out.Len() == 0 {
		return ""
	}
	return "Two threads against one, in wall time:\n\n" +
		"| Operation | Workload | One thread | Two | Gain | Target | Holds | C++, one | C++, two | C++ gain |\n" +
		"|---|---|--:|--:|--:|--:|---|--:|--:|--:|\n" + out.String()
}

// chart draws every row's speedup as a bar on a logarithmic scale, which starts
// where we and the peer are level.
func (r results) chart(rows []target) []byte {
	const panelWidth, axis, perDoubling, rowHeight, top = 490, 225.0, 38.0, 17, 84
	x := func(ratio float64) float64 { return axis + perDoubling*math.Log2(ratio) }
	var body bytes.Buffer
	height := 0
	for panel, title := range []string{"Against arrow-go", "Against the faster of Arrow C++ and arrow-rs"} {
		shown := slices.DeleteFunc(slices.Clone(rows), func(t target) bool { return t.threaded() || strings.HasPrefix(t.versus[0], "go") != (panel == 0) })
		bottom := top + rowHeight*len(shown)
		height = max(height, bottom+12)
		fmt.Fprintf(&body, "<g transform='translate(%d)'><text x='12' y='54' font-size='13' font-weight='bold'>%s</text>\n", panel*panelWidth, title)
		for ratio := 1.0; ratio <= 32; ratio *= 2 {
			fmt.Fprintf(&body, "<path d='M%.0f %dV%d' stroke='#ddd'/><text x='%.0f' y='%d' text-anchor='middle' fill='#555'>%g×</text>\n", x(ratio), top-4, bottom, x(ratio), top-9, ratio)
		}
		for i, t := range shown {
			v, y, colour := r.judge(t), top+i*rowHeight, "#2b7bba"
			if len(v.misses) > 0 {
				colour = "#d9822b"
			}
			if i == 0 || shown[i-1].op != t.op {
				fmt.Fprintf(&body, "<text x='12' y='%d' font-weight='bold'>%s</text>\n", y+11, t.op)
			}
			fmt.Fprintf(&body, "<text x='%.0f' y='%d' text-anchor='end'>%s</text><rect x='%.1f' y='%d' width='%.1f' height='12' fill='%s'/>",
				axis-28, y+11, t.workload, min(axis, x(v.ratio)), y+1, math.Abs(x(v.ratio)-axis), colour)
			fmt.Fprintf(&body, "<path d='M%.1f %dv14' stroke='#111' stroke-width='1.5'/><text x='%.1f' y='%d'>%.3g×</text>\n",
				x(t.speedup), y, x(max(v.ratio, t.speedup, 1))+5, y+11, v.ratio)
		}
		body.WriteString("</g>\n")
	}
	return fmt.Appendf(nil, "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='11' fill='#111'>\n"+
		"<rect width='100%%' height='100%%' fill='#fff'/>\n<text x='12' y='24' font-size='13'>Times as fast as the peer, on one thread. "+
		"A black mark is the target; an orange bar misses it.</text>\n%s</svg>\n", 2*panelWidth, height, body.Bytes())
}
