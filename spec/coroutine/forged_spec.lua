local refuses = require "spec.support.refuses"
local solo = require "spec.support.solo"

it("await refuses a table that only passes for a sense", function()
  local loop = { kind = "no" }
  loop[1] = loop
  for _, forged in ipairs { { kind = "no" }, { kind = "arrived", print }, loop } do
    setmetatable(forged, { __name = "wits.sense" })
    refuses("was not made by wits", function()
      solo { { "a", { run = function(self) self:await(forged) end } } }
    end)
  end
end)
