-- A worker's run of the scene, which can go back to any moment that the search has met. It keeps
-- snapshots of the moments that were last asked for, and plays its way to the others. So how many
-- it keeps affects only the speed.
local Session = require "wits.app.session"
local log = require "wits.app.cli.log"
local status = require "wits.app.cli.status"
local tables = require "wits.tables"

local BUDGET = 384 << 20 -- bytes of snapshots

---A stretch of the way to a moment. Its key stands for the whole way up to its end.
---@alias wits.Leg { key: string, input: string, to: integer? }

---@class wits.Game
---@field connection wits.Connection
---@field seconds number spent inside ticks
---@field replayed integer ticks spent on getting back to moments
---@field private blank? wits.Snapshot of the run before it had a scene
---@field private kept table<string, { snapshot: wits.Snapshot, bytes: integer, used: integer }>
---@field private bytes integer
---@field private uses integer
local Game = {}
Game.__index = Game

---Ends the job if the scene does not load.
---@param settings wits.SceneSettings
---@param read wits.map.Read
---@return wits.Game
function Game.open(settings, read)
  local self = { kept = {}, bytes = 0, uses = 0, seconds = 0, replayed = 0 }
  self.connection = Session.connect(tables.merged(settings, { instrument = "explore" }), read)
  local problem = self.connection:load(settings, function(run)
    run:request(
      "preload",
      { self.connection.client.instrument, "wits", "wits.map", "wits.map.tiled" }
    )
    self.blank = run:snapshot()
  end)
  if problem then log.fail(problem) end
  return setmetatable(self, Game)
end

---@param name string a method of wits.Explorer
---@return any, any
function Game:ask(name, ...) return self.connection:request("instrument", name, ...) end

---Ends the job if a property, or `novelty`, turns out to be unsound.
---@param order wits.PlayOrder
---@return wits.Played
function Game:play(order)
  local played = self:ask("play", order)
  if played.complaint then status.fail(status.FAULT, "%s", played.complaint) end
  self.seconds = self.seconds + played.seconds
  return played
end

---Every seed loads into the same arena, so that all snapshots belong to one run.
---@private
---@param seed integer
---@return wits.Problem?
function Game:load(seed)
  local connection = self.connection
  local settings = tables.merged(connection.settings, { seed = seed })
  if not self.blank then return connection:load(settings) end
  connection.run:restore(self.blank)
  return connection:load_into(connection.run, settings)
end

---@private
function Game:drop_least_used()
  local oldest
  for key, entry in pairs(self.kept) do
    if not oldest or entry.used < self.kept[oldest].used then oldest = key end
  end
  self.kept[oldest].snapshot:free()
  self.bytes, self.kept[oldest] = self.bytes - self.kept[oldest].bytes, nil
end

---@private
---@param key string
function Game:keep(key)
  local snapshot, bytes = self.connection.run:snapshot()
  if not (snapshot and bytes) then return end
  -- The run itself, and the next snapshot, need as much again.
  while self.bytes > 0 and self.bytes + 3 * bytes > BUDGET do
    self:drop_least_used()
  end
  self.kept[key] = { snapshot = snapshot, bytes = bytes, used = self.uses }
  self.bytes = self.bytes + bytes
end

---@private
---@return boolean found
function Game:restore(key)
  local entry = self.kept[key]
  if not entry then return false end
  entry.used = self.uses
  self.connection.run:restore(entry.snapshot)
  return true
end

---@param seed integer
---@param way wits.Leg[]
---@param order { players: wits.Players, deadline: number?, once: boolean? } `once` keeps nothing
---@return boolean arrived
---@return wits.Problem? why the scene does not load with this seed
function Game:go_to(seed, way, order)
  local function key_of(leg) return seed .. " " .. (way[leg] and way[leg].key or "") end
  local reached = #way
  self.uses = self.uses + 1
  while reached >= 0 and not self:restore(key_of(reached)) do
    reached = reached - 1
  end
  for leg = reached + 1, #way do
    local problem = leg == 0 and self:load(seed)
    if problem then return false, problem end
    if leg > 0 then
      local played =
        self:play(tables.merged(way[leg], { players = order.players, deadline = order.deadline }))
      self.replayed = self.replayed + played.step - played.from
      if played.cut then return false end
    end
    if not order.once and (leg == 0 or leg >= #way - 1) then self:keep(key_of(leg)) end
  end
  return true
end

return Game
