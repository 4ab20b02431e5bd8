-- Gather the biggest crowd in two minutes: a larger crowd eats a smaller one.
-- The rivals' brain is in brain.lua. Change it, or any file here, while you play.
local arena = require "arena"
local controls = require "controls"
local display = require "display"
local match = require "match"
local properties = require "properties"

---@type wits.Scene
return {
  params = require "params",
  world = { bounds = arena.bounds },
  setup = match.setup,
  update = function(world, dt)
    controls.read(world)
    match.update(world, dt)
  end,
  draw = display.draw,
  report = match.report,
  always = properties.always,
  sometimes = properties.sometimes,
}
