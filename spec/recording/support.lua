-- A scene for a host to record, and the means to play that recording back.
local Session = require "wits.app.session"
local new_folder = require "spec.support.folder"
local read_recording = require "wits.app.timeline.recording.reader"
local wits = require "wits"
local worlds = require "wits.world"

local assert = require "luassert"

local support = {}

support.GUARD = [[
local wits = require "wits"
local think = _G.think
local guard = wits.machine("guard", {
  perception = { tag = "thief", range = 6 },
  on = { alarm = "chase", calm = "patrol" },
})
guard:state("patrol", {
  enter = function(self) self:wander() end,
  reason = function(self)
    self.seen = (self.seen or 0) + (self.hp or 0) + (self.bag and self.bag.coins or 0)
    if think then think(self) end
  end,
  when = { { wits.sense.aware(0.4), to = "chase" } },
})
guard:state("chase", {
  enter = function(self, payload)
    self.clue, self.bag = payload, { coins = 1, pouch = { gems = 0 } }
    self.timer = self:fire_after(0.5, "calm")
  end,
})
return guard
]]

support.MAIN = [[
local guard = require "guard"
return {
  world = { terrain = { mud = { cost = 3, speed = 0.5 } }, map = "room.map" },
  params = { guards = 3 },
  setup = function(world)
    for i = 1, world.params.guards do
      world:spawn { brain = guard, tags = { "guard" }, x = 2 + i % 10, y = 2 + i // 10 % 10 }
    end
    world:spawn { name = "thief", tags = { "thief" }, x = 14, y = 14, driven = true }
  end,
  update = function(world) world.data.pressed = world:key_down "space" end,
}
]]

function support.scene()
  local map = "type octile\nheight 16\nwidth 16\nmap\n" .. (("."):rep(16) .. "\n"):rep(16)
  local files = { ["main.lua"] = support.MAIN, ["guard.lua"] = support.GUARD, ["room.map"] = map }
  return new_folder(files)
end

function support.record(folder, options)
  options = options or {}
  options.record = folder:file "run.wits"
  return wits.load(folder.path, options)
end

--- Gives the recorder that many more to compare.
function support.add_tables(world, count)
  world.data.rooms = {}
  for i = 1, count do
    world.data.rooms[i] = {}
  end
end

--- Ends the recording, as collecting the world would.
function support.finish(world) worlds.internals(world).recorder:finish() end

function support.open(folder)
  local log = assert(read_recording(folder:file "run.wits")).log
  return Session.open(log.settings, nil, log)
end

--- Plays the whole of it, and gives the hash at its end.
function support.replay(folder)
  local session <close> = support.open(folder)
  while session.timeline:is_past() do
    session:advance(1000)
    assert.same({}, session.connection.faults)
  end
  assert.is_nil(session.timeline.player.mismatch)
  return session.connection:request "hash"
end

function support.assert_replays(folder, world)
  local hash = world:hash()
  support.finish(world)
  assert.equal(hash, support.replay(folder))
end

return support
