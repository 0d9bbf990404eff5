# shellcheck shell=sh
# Lua, a language for scripts. Nothing here needs it. It is the first package that is built as its authors meant, by
# our own make and shell, and shows in seconds that they work.

make -j"$JOBS" -C src CC="$CC" CFLAGS='-O2 -DLUA_USE_POSIX' AR='moth-cc ar rcs' RANLIB=true SHELL="$ROOT/bin/sh" all
cp src/lua src/luac "$ROOT/bin"
cp src/liblua.a "$ROOT/lib"
cp src/lua.h src/luaconf.h src/lualib.h src/lauxlib.h "$ROOT/include"
