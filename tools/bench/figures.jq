# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# From build/bench.json to the tables and the chart in docs/.

include "report";

def commas: tostring | sub("(?<head>[0-9])(?<tail>[0-9]{3}(,|$))"; "\(.head),\(.tail)") as $next
	| if $next == . then . else $next | commas end;

def places($n): . * pow(10; $n) | round | tostring | ("0" * ($n + 1 - length) // "") + .
	| .[:-$n] + "." + .[-$n:];

def ratio_text: if . < 10 then places(2) else round | commas end;

def cost_text($unit):
	(if . < 100 then places(1) else round | commas end)
	+ {ns: "", us: " µs", bytes: " B"}[$unit];

# Like group_by(), in the order in which the groups first appear.
def in_groups(key): to_entries | group_by(.value | key) | sort_by(.[0].key) | map(map(.value));

# For each row: its largest trial, with the mean and the worst of the ratios.
def rows:
	map(select(.group != "survey")) | in_groups(.group)[]
	| in_groups(.name)[] | in_groups(.rig)[]
	| map(.peer / .ours) as $ratios
	| (reverse | max_by(.size)) + {mean: ($ratios | geometric_mean), worst: ($ratios | min)}
	| .short = (verdict(.mean; .worst) | startswith("MISSED"));

def cells: "| " + join(" | ") + " |";

def goal_text:
	if .target == 0 then "" else [.target, (.next_target | select(. > 0))] | join(", then ") end;

def comparison_table:
	"| Row | Rig | Peer | Ratio | Worst | Goal | Size | kshape | Peer |",
	"|---|---|---|--:|--:|--:|--:|--:|--:|",
	(rows | (if .short then "**" else "" end) as $bold | .unit as $unit
	 | ["\(.group) \(.name)", .rig, .peer_name, $bold + (.mean | ratio_text) + $bold,
	    (.worst | ratio_text), goal_text, (.size | commas), (.ours, .peer | cost_text($unit))]
	 | cells);

def survey_table:
	map(select(.group == "survey") | .times = .ours / .peer) | select(length > 0)
	| "",
	  "| Survey | Limit | Rows | Median multiple | Largest | At |",
	  "|---|---|--:|--:|--:|---|",
	  (group_by([.name[:3], .peer_name])[] | (map(.times) | median) as $median
	   | length as $count
	   | max_by(.times)
	   | [.name[:3], .peer_name, $count, ($median, .times | ratio_text),
	      "`\(.name[4:])` on \(.keys)"]
	   | cells);

def tables:
	"![The ratio of each row beside its goal](performance.svg)", "",
	comparison_table, survey_table;

# The chart: a bar for each row, from parity to its ratio, on a scale from 1/20 to 200.

def row_height: 17;
def top: 76;
def x: 400 + 150 * ([0.05, ., 200] | sort[1] | log10) | round;

def colour:
	if .mean < 1 then "#c0392b" elif .short then "#e69f00"
	elif .target > 0 then "#1f77b4" else "#9aa5b1" end;

def text($x; $y; $anchor):
	@html "<text x=\"\($x)\" y=\"\($y)\" text-anchor=\"\($anchor)\">\(.)</text>";

def box($x; $y; $width; $height):
	"<rect x=\"\($x)\" y=\"\($y)\" width=\"\($width)\" height=\"\($height)\" fill=\"\(.)\"/>";

def goal_mark($x; $y): "#000" | box($x - 1; $y - 8; 3; 16);
def worst_mark($x; $y):
	"<circle cx=\"\($x)\" cy=\"\($y)\" r=\"2.5\" fill=\"#fff\" stroke=\"#000\"/>";

def bar($y):
	([1, .mean | x] | sort) as [$from, $to]
	| ("\(.group) \(.name) (\(.rig))" | text(196; $y + 4; "end")),
	  (colour | box($from; $y - 5; $to - $from + 1; 10)),
	  (select(.target > 0) | goal_mark(.target | x; $y)),
	  (select(.worst < .mean * 0.99) | worst_mark(.worst | x; $y)),
	  (.mean | ratio_text | text(788; $y + 4; "end")),
	  (.peer_name | text(798; $y + 4; "start"));

def legend:
	("The peer's cost over kshape's: right of 1, kshape is better" | text(400; 18; "middle")),
	([120, {mean: 1, target: 1}, "meets its goal"],
	 [240, {mean: 1, short: true}, "falls short"],
	 [340, {mean: 0}, "loses to the peer"], [476, {mean: 1, target: 0}, "has no goal"]
	 | .[0] as $x | (.[1] | colour | box($x; 31; 14; 10)), (.[2] | text($x + 19; 40; "start"))),
	goal_mark(590; 36), ("goal" | text(598; 40; "start")),
	worst_mark(650; 36), ("worst case" | text(658; 40; "start"));

def chart:
	[rows] | (length * row_height) as $height
	| "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"980\" height=\"\(top + $height)\""
	  + " font-family=\"sans-serif\" font-size=\"12\">",
	  "<!-- SPDX-License-Identifier: GPL-2.0 OR MIT -->",
	  ("#fff" | box(0; 0; 980; top + $height)),
	  legend,
	  (range(0; length; 2) as $i | "#f4f5f7"
	   | box(0; top + $i * row_height - 8; 980; row_height)),
	  (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100 | x as $x | text($x; top - 14; "middle"),
	   (if . == 1 then "#000" else "#d0d4d9" end | box($x; top - 9; 1; $height))),
	  (to_entries[] | (top + .key * row_height) as $y | .value | bar($y)),
	  "</svg>";
