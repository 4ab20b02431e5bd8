-- A call that stays in C for hours, where no hook reaches: each element that it moves is made by
-- joining ten thousand strings.
return "table.move(setmetatable({ ('x'):rep(1e4):byte(1, -1) }, { __index = table.concat }),"
  .. " 1e6, 1e7, 1, setmetatable({}, { __newindex = rawequal }))"
