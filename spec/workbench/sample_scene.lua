-- A small scene with one of everything that the workbench shows.
local Driver = require "spec.support.driver"
local new_folder = require "spec.support.folder"

local FILES = {
  ["main.lua"] = [[
local dog = require "dog"
return {
  params = { pace = 2 },
  world = { bounds = { 0, 0, 20, 10 } },
  setup = function(world)
    world.data.weather = "fine"
    world:spawn { name = "cat", tags = { "cat" }, x = 18, y = 8 }
    world:spawn { name = "rex", brain = dog, tags = { "dog" }, x = 4, y = 4,
      data = { bones = 3, nose = 2.5, kennel = { x = 1, y = 2, size = { width = 4 } } } }
    world:spawn { name = "旺财", brain = dog, x = 10, y = 2, data = { bones = 0, nose = 1 } }
  end,
}
]],
  ["dog.lua"] = [[
local wits = require "wits"
local sense, tree = wits.sense, wits.tree
local dog = wits.machine("dog", { on = { bang = "startled" } })
dog:state("awake", { when = { { sense.near("cat", function(it) return it.nose end), to="chase" } }})
dog:state("sit", { parent = "awake",
  on = { whistle = { to = "play", guard = function(self) return self.bones > 5 end } },
  when = { { sense.after(1), to = "play" } } })
dog:state("play", { parent = "awake", tree = tree.utility {
  { score = function() return 0.25 end, tree.action("dig", function() end) },
  { score = function() return 0.75 end, tree.action("fetch", function(self)
    self:await("thrown", 9)
  end) } } })
dog:state("chase", { on = { lost = "sit" }, enter = function(self, cat) self:seek(cat) end,
  when = { { sense.sees("mouse", 3, math.pi / 2), to = "sit" } } })
dog:state("startled", { interrupt = true, on = { calm = { to = wits.back } } })
return dog
]],
}

-- Gives its folder, and a driver on it.
return function()
  local folder = new_folder(FILES)
  return folder, Driver.open(folder.path)
end
