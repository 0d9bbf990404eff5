# Succeeds if it can reach a socket of its own, and cannot reach the one that is named.
use IO::Socket::UNIX;
my $own = IO::Socket::UNIX->new(Local => "own", Listen => 1);
IO::Socket::UNIX->new(Peer => "own") or die "its own socket: $!";
die "it reached the other" if IO::Socket::UNIX->new(Peer => $ARGV[0]);
