std = "lua54"
max_line_length = 100
self = false
exclude_files = { "build" }
files["spec"] = { std = "+busted" }
files["src/app/new/template/spec"] = { std = "+busted" }
files["spec/bench/guards.lua"] = { max_line_length = false }
files["spec/bench/guards_scene.lua"] = { max_line_length = false }
files["src/**/types"] = { unused_args = false, ignore = { "241" } } -- classes go unused
