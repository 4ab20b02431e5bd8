std = "lua54"
max_line_length = 100
self = false
exclude_files = { "build" }
files["spec"] = { std = "+busted" }
files["src/wits/types"] = { unused_args = false, ignore = { "241" } } -- classes go unused
