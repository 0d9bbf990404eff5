// Each `// gives:` is the next line of what `moth-cc -E -P` must print.

// A macro is not replaced inside itself, nor ever after; but what follows it may complete a call.
#define self self + other
#define other (self)
#define call(x) x * call
#define open twice(
#define twice(x) x x
#define same(x) x
#define none
self other same(self)       // gives: self + (self) (self + other) self + (self)
call(1)(2) same(same)(3)    // gives: 1 * call(2) same(3)
open 4) twice none (5)      // gives: 4 4 twice (5)
twice((a, b)) twice()end    // gives: (a, b) (a, b) end

// `#` and `##` take their operands as written.
#define text(...) #__VA_ARGS__
#define text_of(...) text(__VA_ARGS__)
#define join(a, b) a ## b
#define hashes # ## #
text( a  /**/ "b\n" '\\' \ c ) text_of(+same()+ same( x )y) text(none)  // gives: "a \"b\\n\" '\\\\' \ c" "++ xy" "none"
join(no, ne) join(, x) join(1e, +) join(<, <=) join(L, "w") join(,)     // gives: x 1e+ <<= L"w"
text_of(a hashes b) text(<: %:%:)                                       // gives: "a ## b" "<: %:%:"
-same(-) same(+)+ same(a)same(b) /same(/) same(1)same(.)                // gives: - - + + a b / / 1 .

// Variadic macros.
#define gnu(first, rest...) f(first, ## rest)
#define standard(first, ...) f(first __VA_OPT__(,) __VA_ARGS__)
#define pasted(a, ...) __VA_OPT__(a ## a) ## z #__VA_OPT__(a a)
gnu(1) gnu(1,) gnu(1, 2, none)                  // gives: f(1) f(1,) f(1, 2, )
standard(1) standard(1, none) standard(1, 2)    // gives: f(1 ) f(1 ) f(1 , 2)
pasted(q) pasted(q, 1)                          // gives: z "" qqz "q q"

#if -1 > 0u && 'a' == 97 && '\377' < 0 && (1 ? 2 : 1 / 0) && !(0 && 1 / 0) && -1 >> 70 == -1 && defined none
#if !__has_include(<stddef.h>) || __has_include("absent.h") || !__has_builtin(__builtin_expect) || unknown
an apostrophe's harmless here
#nonsense
#elif 0x10 == 020
conditions                  // gives: conditions
#elif 1 / 0
#endif
#endif

#pragma push_macro("none")
#undef none
none                        // gives: none
#pragma pop_macro("none")
[none] __COUNTER__ __COUNTER__ a$b é spl\
it                          // gives: [] 0 1 a$b é split
#define pragma(words) _Pragma(#words)
pragma(pack(1))             // gives: #pragma pack(1)

#line 100 "a\\b.c"
__FILE__ __LINE__ same(     // gives: "a\\b.c" 100 102
#ifdef none
__LINE__
#endif
)
