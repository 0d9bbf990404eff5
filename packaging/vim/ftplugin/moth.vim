" Moth's indentation and comments. `gggqG` formats a file, and `:make` checks it.
setlocal expandtab shiftwidth=4 softtabstop=4
setlocal comments=:// commentstring=//\ %s
setlocal formatprg=moth\ fmt\ - makeprg=moth\ check\ %:S
