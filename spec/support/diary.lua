-- A list of what callbacks did, in order.
--   local log = diary()
--   machine:state("a", log:state("a", { stay = log:noting "stay a" }))
--   assert.equal("+a, stay a", log:take())
local Diary = {}
Diary.__index = Diary

function Diary:add(text) self[#self + 1] = text end

-- A callback that notes `text`, and then does what `also` does.
function Diary:noting(text, also)
  return function(...)
    self:add(text)
    if also then return also(...) end
  end
end

-- Makes a state note "+name" on entry and "-name" on exit.
function Diary:state(name, spec)
  spec = spec or {}
  spec.enter, spec.exit = self:noting("+" .. name, spec.enter), self:noting("-" .. name, spec.exit)
  return spec
end

-- Gives what was noted since the last time.
function Diary:take()
  local text = table.concat(self, ", ")
  for position = #self, 1, -1 do
    self[position] = nil
  end
  return text
end

return function() return setmetatable({}, Diary) end
