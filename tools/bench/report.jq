# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# From the samples that kshape-bench prints to tables and to build/bench.json.

def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;

# Half the distance between the quartiles, as a share of the median.
def spread: sort | (length / 4 | floor) as $skip | (.[-1 - $skip] - .[$skip]) / 2 / median;

# The survey has few rounds of many rows, so it takes the least disturbed.
def cost(samples): if .group == "survey" then samples | min else samples | median end;

def ratio: cost(.peer) / cost(.ours);

def geometric_mean: map(log) | add / length | exp;

def two_places: (. * 100 | round) as $n | "\($n / 100 | floor).\("\($n % 100 + 100)"[1:])";

# Join texts into columns; a negative width aligns to the left.
def columns($widths):
	[., $widths] | transpose
	| map((.[0] | tostring) as $text | (" " * ((.[1] | fabs) - ($text | length)) // "") as $gap
	      | if .[1] < 0 then $text + $gap else $gap + $text end)
	| join(" ") | sub(" +$"; "");

def trial_columns: columns([-7, -11, -8, -10, 8, 10, -6, 10, -6, -5, 7, 6]);

def trial_heading:
	["group", "row", "rig", "keys", "size", "kshape", "", "peer", "", "unit", "ratio", "rounds"]
	| trial_columns;

def figure: (median | two_places), if length > 1 then "±\(spread * 100 | round)%" else "" end;

# The survey's come at the end, in their order.
def trial_line:
	select(.group != "survey")
	| [.group, .name, .rig, .keys, .size, (.ours, .peer | figure), .unit, (ratio | two_places),
	   (.ours | length)]
	| trial_columns;

def verdict($mean; $worst):
	if .target == 0 then ""
	elif $mean < .target then "MISSED"
	elif $worst < 1 then "MISSED: a case is under 1"
	else "met" end;

def row_summary:
	(map(ratio) | geometric_mean) as $mean | min_by(ratio) | ratio as $worst
	| [.group, .name, .rig, .peer_name, ($mean | two_places), (.target | select(. > 0)) // "-",
	   ($worst | two_places), "\(.keys) \(.size)", verdict($mean; $worst)];

def ranking:
	"",
	(["times", "kshape ns", "limit ns", "ONLY=", "KEYS=", "RIG=", "limit"],
	 (sort_by(ratio)[]
	  | [(1 / ratio, cost(.ours), cost(.peer) | two_places), .name, .keys, .rig, .peer_name])
	 | columns([9, 13, 12, -26, -14, -6, -1])),
	"",
	"Those are the survey's rows, the furthest from its limit first, for one key or element.";

def comparison:
	"",
	(["group", "row", "rig", "peer", "mean", "target", "worst", "at", ""],
	 (to_entries | group_by(.value | [.group, .name, .rig]) | sort_by(.[0].key)[]
	  | map(.value) | row_summary)
	 | columns([-7, -11, -8, -25, 7, 6, 7, -18, -1])),
	"",
	"A ratio is the peer's cost over ours, and the mean is geometric. Costs are medians for",
	"one key or record, ± half the range between the quartiles.";

def summary:
	(map(select(.group == "survey")) | select(length > 0) | ranking),
	(map(select(.group != "survey")) | select(length > 0) | comparison),
	(select(any(.rig == "stock"))
	 | "Times on stock are emulated unless the CPU has virtualisation: trust only ratios."),
	(group_by(.group) | map("\(.[0].group) \(map(.seconds) | add | round)")
	 | "Seconds: \(join(", ")).");

def identity($whole): if $whole then [.group, .rig] else [.group, .rig, .name, .size, .keys] end;

# Add trials to the list of figures. A target of 0 is none.
def merge($trials; $whole):
	($trials | map(identity($whole))) as $replaced
	| map(select(identity($whole) | IN($replaced[]) | not))
	+ ($trials | map({group, name, size, keys, rig, ours: cost(.ours), peer: cost(.peer),
			  peer_name, unit, target, next_target}));
