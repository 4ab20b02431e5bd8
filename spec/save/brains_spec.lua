-- What only scripts can have, and so the C specs cannot try: coroutines, trees and claims.
local folder = require "spec.support.folder"
local saves = require "spec.support.saves"
local trials = require "spec.support.trials"
local wits = require "wits"

local TRIALS = trials(1)

local SCENE = [[
  local wits = require "wits"
  local sense, tree = wits.sense, wits.tree
  local function note(self, text) table.insert(self.world.data.diary, text) end
  local function dig(self, rock)
    note(self, "dig " .. rock.kind)
    self:await "tired"
    note(self, "rest")
  end
  local miner = wits.machine("miner", { on = { boom = "duck" } })
  miner:state("both", { parallel = true, enter = function(self) note(self, "enter") end })
  miner:state("sing", {
    parent = "both",
    run = function(self, song)
      note(self, "sing " .. tostring(song))
      self:wait(60)
    end,
  })
  miner:state("work", {
    parent = "both",
    enter = function(self) note(self, "work") end,
    tree = tree.claim("pick", tree.sequence {
      --[=[more]=] tree.condition(sense.near("rock", 5)), tree.action(dig),
    }),
  })
  miner:state("duck", { interrupt = true, when = { { sense.after(0.5), to = wits.back } } })
  return {
    setup = function(world)
      world.data.diary = {}
      world:spawn { tags = { "rock" }, x = 1, data = { kind = "granite" } }
      world:spawn { name = "ann", brain = "miner" }:switch("both", "a round")
    end,
  }
]]

local function started()
  local world = wits.load(folder({ ["main.lua"] = SCENE }).path)
  world:step(5)
  world.data.diary = {}
  return world
end

local function loaded(world, source)
  return wits.load(
    folder({ ["main.lua"] = source or SCENE }).path,
    { saved = assert(world:save()) }
  )
end

describe("a loaded brain", function()
  it("starts what was waiting again, in time for the next event", function()
    local world = loaded(started())
    world:find("ann"):fire "tired"
    assert.same({ "sing a round", "dig granite", "rest" }, world.data.diary)
    assert.same({ world:find "ann" }, world:claimants "pick")
  end)

  it("leaves what an interrupt has suspended until it is resumed", function()
    local world = started()
    world:find("ann"):fire "boom"
    world = loaded(loaded(world))
    assert.same({}, world.data.diary)
    world:step(40)
    assert.same({ "dig granite", "sing a round" }, world.data.diary)
  end)

  it("starts a changed tree from its top, with no enter", function()
    local world = loaded(started(), (SCENE:gsub("%-%-%[=%[more%]=%]", "tree.wait(0.5),")))
    assert.same({}, world:claimants "pick")
    world:step(40)
    assert.same({ "sing a round", "dig granite" }, world.data.diary)
  end)

  it("remembers its recent transitions", function()
    local world = started()
    for _ = 1, 40 do
      world:find("ann"):fire "boom"
      world:step(31)
    end
    assert.equal(64, #world:find("ann"):history())
    assert.same(world:find("ann"):history(), loaded(world):find("ann"):history())
  end)

  it("does no harm when its part of the save is altered", function()
    local BUSY, TARGETS = "spec/save/busy", { "machines", "minds", "minds", "claims", "minds" }
    local world, dice, refused, tries = wits.load(BUSY), wits.world(), 0, 16 * TRIALS
    for _ = 1, tries do
      world:step(7)
      local save, target = assert(world:save()), TARGETS[dice:random(#TARGETS)]
      local sections = saves.sections(save)
      for _, section in ipairs(sections) do
        local body, at = section.body, dice:random(#section.body)
        local byte = dice:random(2) == 1 and dice:random(0, 6)
          or body:byte(at) ~ 1 << dice:random(0, 6)
        if section.name == target then
          section.body = body:sub(1, at - 1) .. string.char(byte) .. body:sub(at + 1)
        end
      end
      local options = { saved = saves.join(sections, save), on_fault = function() end }
      local ok, copy = pcall(wits.load, BUSY, options)
      if ok then copy:step(20) end
      refused = refused + (ok and 0 or 1)
    end
    assert.is_true(refused > 0 and refused < tries)
  end)
end)
