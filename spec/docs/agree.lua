-- Fails unless two tables have the same keys, and says what each lacks.
return function(first_name, first, second_name, second)
  local lines = {}
  local function add_missing(has_name, has, lacks_name, lacks)
    for name in pairs(has) do
      if lacks[name] == nil then
        table.insert(lines, ("%s is in %s, but not in %s"):format(name, has_name, lacks_name))
      end
    end
  end
  add_missing(first_name, first, second_name, second)
  add_missing(second_name, second, first_name, first)
  table.sort(lines)
  assert(next(first), "nothing was found in " .. first_name)
  if lines[1] then error(table.concat(lines, "\n"), 2) end
end
