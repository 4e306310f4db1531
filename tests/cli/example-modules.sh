#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# The example modules do what they say, whatever a process writes into their stores.
# shellcheck disable=SC2016

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

# The high byte of each is never UTF-8, so the keys of their flows are printed in hex.
readonly first=65001 second=65002 third=65003
readonly UDP=17 TCP=6 UDP_HEADERS=28

# on_loopback PROGRAM ARGUMENT...: perl, whose Socket module takes a second to load when emulated.
on_loopback() {
	perl -e '
		my ($INET, $STREAM, $DGRAM, $SOL_SOCKET, $REUSEADDR) = (2, 1, 2, 1, 2);
		sub bound {
			my ($type, $port) = @_;
			socket my $socket, $INET, $type, 0 or die $!;
			setsockopt $socket, $SOL_SOCKET, $REUSEADDR, 1 or die $!;
			bind $socket, pack "S n C4 x8", $INET, $port, 127, 0, 0, 1 or die $!;
			$socket
		}
		# A socket sends itself these, then an empty one, and prints the lengths that came.
		sub round {
			my ($socket, @lengths) = @_;
			my @came;
			defined send $socket, "x" x $_, 0, getsockname $socket or die $! for @lengths, 0;
			while (my $length = sysread $socket, my $data, 65536) { push @came, $length }
			syswrite STDOUT, "@came\n";
		}
	' -e "$@"
}

# keep_sending PORT LENGTH...: rounds of datagrams, while $scratch/more exists.
keep_sending() {
	on_loopback '
		my ($more, $port, @lengths) = @ARGV;
		my $socket = bound $DGRAM, $port;
		do { round $socket, @lengths; select undef, undef, undef, 0.01 } while -e $more;
	' "$scratch/more" "$@"
}

# datagrams LENGTH...: one round on the first port, by the coprocess.
datagrams() {
	local came

	echo "$*" >&"${COPROC[1]}" && read -r came <&"${COPROC[0]}" && echo "$came"
}

# stream FROM TO LENGTH: connect two ports, and send that many bytes.
stream() {
	on_loopback '
		my ($client, $server) = map { bound $STREAM, $_ } @ARGV[0, 1];
		listen $server, 1 and connect $client, getsockname $server or die $!;
		accept my $peer, $server or die $!;
		syswrite $client, "x" x $ARGV[2] and close $client or die $!;
		1 while sysread $peer, my $data, 65536;
	' "$@"
}

# flow FROM TO PROTOCOL: its key, as JSON.
flow() {
	printf '{"$hex":"7f0000017f000001%04x%04x%02x"}' "$@"
}

# total KEY: the packets and bytes in all the drained records whose key holds that text.
total() {
	awk -F: -v key="$1" 'index($0, key) { packets += $3; bytes += $4 }
		END { print packets + 0, bytes + 0 }' "$scratch/drained"
}

refused() {
	[[ $(kshapectl stat flows) =~ refused\ +([0-9]+) ]] && echo "${BASH_REMATCH[1]}"
}

lo=/sys/class/net/lo/statistics
packets_before=$(<$lo/rx_packets) bytes_before=$(<$lo/rx_bytes)
check "flow-counter loads" insmod "$KSHAPE_MODULES/flow-counter.ko"

touch "$scratch/more"
keep_sending $first 100 1400 >"$scratch/first" &
senders=($!)
keep_sending $second 7 >"$scratch/second" &
senders+=($!)
# Both go on sending until each has been in several drains.
for ((drains = 0, shared = 0; shared < 3 && drains < 500; drains++)); do
	mapfile -t latest < <(kshapectl drain flows --lines)
	printf '%s\n' "${latest[@]}" >>"$scratch/drained"
	((${#latest[@]} < 2)) || ((++shared))
done
rm "$scratch/more"
wait "${senders[@]}"
check_equal "the agent drains while two flows run" 3 "$shared"

check "a connection carries data" stream $third $first 10000
kshapectl drain flows --lines >>"$scratch/drained"
rounds=$(wc -l <"$scratch/first")
check_equal "the drains add up to what one flow sent" \
	"$((3 * rounds)) $(((1500 + 3 * UDP_HEADERS) * rounds))" \
	"$(total "$(flow $first $first $UDP)")"
rounds=$(wc -l <"$scratch/second")
check_equal "and to what the other sent" \
	"$((2 * rounds)) $(((7 + 2 * UDP_HEADERS) * rounds))" \
	"$(total "$(flow $second $second $UDP)")"
read -r _ out < <(total "$(flow $third $first $TCP)")
read -r _ back < <(total "$(flow $first $third $TCP)")
check "each direction of TCP is a flow" test $((out > 10000 && back > 0 && back < 10000)) = 1
check_equal "all flows add up to the interface's own counts" \
	"$(($(<$lo/rx_packets) - packets_before)) $(($(<$lo/rx_bytes) - bytes_before))" \
	"$(total hex)"
check_output "nothing was refused" 0 refused
check_error "root cannot destroy its store" 2 "module" kshapectl destroy flows

key=$(flow $first $first $UDP)
coproc on_loopback 'my $socket = bound $DGRAM, shift; round $socket, split while <STDIN>' $first

# is_left_alone WHAT PATH JSON: a packet still arrives, and changes nothing.
is_left_alone() {
	datagrams >/dev/null && holds "a packet leaves alone $1" "$3" flows "$2"
}

for record in '"a long string"' '[1,2]' '{"packets":1}' '{"packets":1,"bytes":"many"}' \
	'{"packets":1,"bytes":2305843009213693951}'; do
	kshapectl set flows ".[$key]" "$record"
	is_left_alone "the record $record" ".[$key]" "$record"
done

kshapectl set flows ".[$key]" '{"packets":1,"bytes":2}'
kshapectl run --store flows <<<'Object.freeze(root.values().next().value)'
is_left_alone "a frozen record" ".[$key]" '{"packets":1,"bytes":2}'

for root in 7 '{}' '[]'; do
	kshapectl set flows . "$root"
	is_left_alone "the root $root" . "$root"
done

check_output "each of those packets counts as refused" 9 refused

kshapectl load flows --map <<<'{}'
datagrams 2 >/dev/null
holds "counting goes on in a new Map" "[[$key,{\"packets\":2,\"bytes\":58}]]" flows

check "udp-limit loads" insmod "$KSHAPE_MODULES/udp-limit.ko"

# lets_through NAME LENGTHS: of three datagrams to the first port.
lets_through() {
	check_output "$1" "$2" datagrams 10 100 1000
}

# cache_of NAME: the state of that inline cache.
cache_of() {
	grep -F "\"$1\"" /sys/kernel/debug/kshape/udp-limit/ics | grep -oE '[a-z]+morphic'
}

lets_through "with no rules, all passes" "10 100 1000"
kshapectl load udp-limit <<<"{\"rules\":[{\"port\":$second,\"max_length\":0},
	{\"port\":$first,\"max_length\":100}]}"
lets_through "pushed rules apply at once" "10 100"
check_output "rules of one shape keep a cache monomorphic" monomorphic cache_of port
kshapectl set udp-limit '.rules[1].max_length' 99
lets_through "a changed field applies too" 10
kshapectl load udp-limit <<<"{\"note\":1,\"rules\":[{\"max_length\":999,\"port\":$first}]}"
lets_through "and so do rules with their names in another order" "10 100"
check_output "which make it polymorphic" polymorphic cache_of port
kshapectl run --store udp-limit <<<'Object.freeze(root.rules[0]); Object.freeze(root)'
lets_through "frozen rules still apply" "10 100"
check_error "root cannot destroy this store either" 2 "module" kshapectl destroy udp-limit

for config in null '[1]' '{"rules":"a long string"}' "{\"rules\":{\"port\":$first}}"; do
	kshapectl load udp-limit <<<"$config"
	lets_through "the config $config has no rules" "10 100 1000"
done
kshapectl load udp-limit <<<"{\"rules\":[null,[],{\"port\":\"$first\",\"max_length\":0},
	{\"port\":$first},{\"port\":$first,\"max_length\":-1},{\"port\":$first,\"max_length\":0.5},
	{\"port\":$first,\"max_length\":{}},{\"port\":$first,\"max_length\":100}]}"
lets_through "rules that make no sense are passed over" "10 100"

touch "$scratch/more"
keep_sending $second 10 1000 >"$scratch/last" &
sender=$!
until [[ -s $scratch/last ]] || ! kill -0 $sender; do sleep 0.05; done
check "both unload while packets flow" rmmod udp-limit flow-counter
rm "$scratch/more"
wait $sender
check_output "and leave no store" "" kshapectl list

done_testing
