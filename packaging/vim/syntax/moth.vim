" Syntax colouring for Moth.
if exists("b:current_syntax")
  finish
endif

syntax keyword mothKeyword as const defer enum fn in let pub struct
syntax keyword mothImport import
syntax keyword mothControl break continue else for if match return while
syntax keyword mothOperator and not or
syntax keyword mothConstant false nil true
syntax keyword mothType bool f32 f64 i8 i16 i32 i64 int never str u8 u16 u32 u64

" These words are keywords only in their places.
syntax match mothControl "\<reversed\ze\s*{"
syntax match mothControl "\%(\<for\>.*\.\..*\s\)\@120<=by\>\%(\s*[=:]\)\@!"
syntax match mothKeyword "^test\ze\s\+\""

syntax match mothType "\<\u\w*\>"
syntax match mothConstant "\<\u[A-Z0-9_]\+\>"
syntax match mothFunction "\<[a-z_]\w*\ze("
syntax match mothAnnotation "@\w\+"
syntax match mothNumber "\<\d[0-9_]*\%(\.\d[0-9_]*\)\=\%([eE][-+]\=\d\+\)\=\>"
syntax match mothNumber "\<0\%(x[0-9A-Fa-f_]\+\|o[0-7_]\+\|b[01_]\+\)\>"
syntax match mothCharacter "'\%([^'\\]\|\\x\x\x\|\\.\)'"
syntax match mothEscape "\\\%(x\x\x\|[nrt0\\"']\)" contained
syntax match mothPlaceholder "{{\|}}\|{\%(:[0-9.]*[xc]\=\)\=}" contained
syntax region mothString start=+"+ skip=+\\.+ end=+"+ oneline contains=mothEscape,mothPlaceholder
syntax match mothComment "//.*" contains=@Spell

highlight default link mothKeyword Keyword
highlight default link mothImport Include
highlight default link mothControl Statement
highlight default link mothOperator Operator
highlight default link mothConstant Constant
highlight default link mothType Type
highlight default link mothFunction Function
highlight default link mothAnnotation PreProc
highlight default link mothNumber Number
highlight default link mothCharacter Character
highlight default link mothEscape SpecialChar
highlight default link mothPlaceholder Special
highlight default link mothString String
highlight default link mothComment Comment

let b:current_syntax = "moth"
