-- A small scene, and sessions with a timeline to play it in.
local Session = require "wits.app.session"
local new_folder = require "spec.support.folder"

local support = { HAS_SNAPSHOTS = os.getenv("WITS_MALLOC") ~= "1" }

local MAIN = [[
local guard = require "guard"
return {
  params = { start = 10 },
  setup = function(world)
    world:spawn { name = "player", tags = { "player" }, x = world.params.start, speed = 6 }
    world:spawn { name = "guard", brain = guard, data = { beats = 0 } }
  end,
  update = function(world)
    world:find("player"):move(world:arrows())
    if world:key_pressed("p") then world:pause(true) end
    if world:key_pressed("g") then world:pause(false) end
    if world:key_pressed("space") then world.data.spaces = (world.data.spaces or 0) + 1 end
    world.data.pointer = world:pointer()
  end,
  report = function(world)
    local guard = world:find("guard")
    return { state = guard:state(), beats = guard.beats, spaces = world.data.spaces or 0 }
  end,
}
]]

local GUARD = [[
local wits = require "wits"
local guard = wits.machine("guard")
guard:state("watch", {
  when = { { wits.sense.near("player", 3), to = "chase" } },
  run = function(self)
    local beats = 0
    while true do
      self:wait(0.1)
      beats = beats + 1
      self.beats = beats
    end
  end,
  act = function(self) end,
})
guard:state("chase", { enter = function(self, player) self:seek(player) end })
return guard
]]

function support.scene() return new_folder { ["main.lua"] = MAIN, ["guard.lua"] = GUARD } end

function support.open(path, settings)
  settings = settings or {}
  settings.scene, settings.path, settings.set = path, {}, settings.set or {}
  return Session.open(settings, nil, true)
end

function support.hash(session) return session:result().hash end

function support.key(name, down) return { { key = name, down = down } } end

-- The player runs at the guard from tick 60 on, and is noticed at about tick 131.
function support.approach(session)
  session:advance(60)
  session:advance(90, support.key("left", true))
  session:advance(50, support.key("left", false))
end

return support
