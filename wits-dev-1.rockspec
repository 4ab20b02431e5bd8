rockspec_format = "3.0"
package = "wits"
version = "dev-1"

-- `luarocks make` builds the folder that it is run in. docs/installing.md shows how to name a
-- repository in its place.
source = { url = "git+file://." }

description = {
  summary = "State machines, behaviour trees, perception and movement for game AI",
  detailed = "The headless module, without the window and the command line.",
  license = "NOASSERTION", -- the owner has yet to choose one
}

supported_platforms = { "linux" }

-- Only maps in JSON need dkjson, so it is left to those who have them.
dependencies = { "lua >= 5.4, < 5.5" }

build = {
  type = "make",
  build_target = "module",
  install_target = "install-module",
  copy_directories = {},
  variables = {
    BUILD = "build/rock",
    CFLAGS = "$(CFLAGS)",
    CPPFLAGS = "-I'$(LUA_INCDIR)'",
    LUA_PACKAGE = "",
    LUADIR = "$(LUADIR)",
    LIBDIR = "$(LIBDIR)",
  },
}
