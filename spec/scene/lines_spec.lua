local folder = require "spec.support.folder"
local outline = require "wits.machine.outline"
local support = require "spec.scene.support"
local wits = require "wits"
local worlds = require "wits.world"

describe("an edge's line", function()
  -- Each edge leads to a state that is named after the line that it should get.
  local SCRIPT = [==[
local wits = require "wits"
local m = wits.machine("m", {
  on = { reset = "3" },
})
m:state("a", { -- on = { go = } }
  enter = function(self) local on = { go = "}" }; self.when = { on } end,
  when = {
    { wits.sense.any(wits.sense.after(9), function() return ({ 1 })[2] end), to = "8" },
    --[[ { to = "a" },
    ]] { wits.sense.blocked(), to = "10" },
  },
  on = {
    ["two words"] = "13",
    go = {
      { to = "15", guard = function() end },
      { to = "16" },
    },
    stop = { to = "18" },
  },
}):state("b", {
  on = { go = "21" } })
local shared = { go = "23" }
m:state("c", {
  on = shared,
})
for _, name in ipairs { "d", "e" } do
  m:state(name, {
    on = { go = "28" },
  })
end
for line = 1, 32 do m:state(tostring(line)) end
m:add_transition("d", "late", "32")
return {}
]==]

  for ending, name in pairs { ["\n"] = "LF", ["\r\n"] = "CRLF" } do
    it("is its own where the text spells it out, with " .. name, function()
      local text = SCRIPT:gsub("\n", ending)
      local world = wits.load(folder({ ["main.lua"] = text }).path)
      local edges = outline.of(worlds.internals(world).scene.machines[1]).edges
      assert.equal(12, #edges)
      for _, edge in ipairs(edges) do
        assert.equal("main.lua:" .. edge.to[1], edge.where, outline.describe_edge(edge))
      end
    end)
  end

  it("is found where its line starts in the middle of an expression", function()
    local world = support.with_brain [[
      for _, names in ipairs
      { { "a" } } do m:state(names[1], { on = { go = "a" } }) end]]
    local edges = outline.of(worlds.internals(world).scene.machines[1]).edges
    assert.equal("brain.lua:2", edges[1].where)
  end)

  it("is the one that a misspelt target is blamed on", function()
    local body = 'm:state("a", {\n  on = {\n    go = "b",\n  },\n})'
    assert.matches("^brain.lua:3: .*'b'", select(2, pcall(support.with_brain, body)))
  end)
end)
