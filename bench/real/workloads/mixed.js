// Calls, objects, arrays, strings and regular expressions.
function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

function tree(depth) { return depth ? { left: tree(depth - 1), right: tree(depth - 1) } : {}; }

function size(node) { return node.left ? 1 + size(node.left) + size(node.right) : 1; }

var seed = 1, numbers = [], counts = {}, matches = 0;
for (var i = 0; i < 60000; i++) {
    seed = seed * 48271 % 2147483647;
    numbers.push(seed % 10007);
    var word = (seed % 5003).toString(36);
    counts[word] = (counts[word] || 0) + 1;
    if (/^[a-z0-2]+[0-9]$/.test(word)) matches++;
}
var sum = 0;
for (var turn = 0; turn < 20; turn++) {
    for (var j = 0; j < numbers.length; j++) sum = (sum + numbers[j] * turn) | 0;
}
print(fib(27), size(tree(15)), Object.keys(counts).length, matches, sum, JSON.stringify(counts).length);
