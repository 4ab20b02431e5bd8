-- Plays a world for `wits explore`, from inside its arena, so that a whole line of play is one
-- request.
local Bot = require "wits.app.explore.bot"
local Detectors = require "wits.app.explore.detectors"
local Reads = require "wits.app.explore.reads"
local Walker = require "wits.app.explore.walker"
local holds = require "wits.app.explore.holds"
local literal = require "wits.literal"
local misuse = require "wits.misuse"
local properties = require "wits.scene.properties"
local side_effects = require "wits.app.check.side_effects"
local system = require "wits.os.system"
local worlds = require "wits.world"

local clock = system.clock
local identify = require("wits.core").identify

local LOOK, DETECT = 20, 40 -- steps between descriptions of the moment, and of the detectors' looks
local IDLE_LOOK = 80 -- in place of LOOK, while there is no player and the input stays the same
local CELL = 2 -- metres, until the player's pace is known

---An agent that the controls move. It goes by a name or a tag if it can, as it may be respawned.
---@alias wits.PlayerId { name: string?, tag: string?, id: integer? }
---@alias wits.Players { cell: number?, [integer]: wits.PlayerId }

---@class wits.PlayOrder
---@field players wits.Players
---@field input? string holds to play first
---@field to? integer the step at which to stop those
---@field ticks? integer to go on for after that
---@field random? integer seeds a bot for those; without it, nothing is touched
---@field goal? string a cause at which to stop
---@field explores? boolean whether to describe the moments
---@field sparse? boolean whether to look half as often
---@field deadline? number by `system.clock`, after which it stops, as it then does at a signal

---@class wits.Played
---@field from integer the step at which it began
---@field step integer
---@field ended? boolean by a fault or the scene's finish
---@field cut? boolean by the deadline
---@field sightings wits.Sighting[]
---@field parts table<string, integer>
---@field features table<integer, integer> the step at which each was first met
---@field keys string[]
---@field pointer? boolean
---@field seconds number spent inside ticks
---@field complaint? string what is wrong with a property, or with `novelty`

---@class wits.Explorer
---@field private internals wits.Internals
---@field private reads wits.Reads
---@field private detectors wits.Detectors
---@field private controls string those that are held
---@field private step integer the world's
---@field private played (string|integer)[] the controls and ticks of each hold of the latest line
---@field private features table<integer, integer>
---@field private usual table<integer, true>
---@field private seconds number
---@field private finished? boolean
---@field private late? boolean whether the deadline had passed at the last look
---@field private touched? boolean whether the input has changed since the last description
---@field private novelty? fun(world: wits.World): any
---@field private complaint? string see wits.Played
local Explorer = {}
Explorer.__index = Explorer

---@param world wits.World
---@return wits.Explorer
function Explorer.attach(world)
  local internals = worlds.internals(world)
  local self = { internals = internals, controls = "", features = {}, usual = {}, seconds = 0 }
  self.step, self.played = 0, {}
  self.reads, self.detectors = Reads.attach(world), Detectors.attach(internals)
  return setmetatable(self, Explorer)
end

function Explorer:ready()
  self.novelty = self.internals.scene.scripts.definition.novelty
  self.step = self.internals.core.steps()
  self:describe({}, CELL)
end

---@param players wits.Players
---@return wits.Agent[] agents those that exist now
function Explorer:find(players)
  local world, agents = self.internals.world, {}
  for _, player in ipairs(players) do
    agents[#agents + 1] = player.name and world:find(player.name)
      or player.tag and world:agents(player.tag)[1]
      or player.id and self.internals.core.agent_with_id(player.id)
      or nil
  end
  return agents
end

---@return number|string?
local function novelty_of(novelty, world)
  local value = novelty(world)
  if type(value) == "number" or type(value) == "string" or value == nil then return value end
  local is_plain, text = pcall(literal.of, value)
  if is_plain then return text end
  local where = misuse.where_defined(novelty)
  local problem = "it must return a number, a string, a boolean or a table of those"
  error(where and where .. ": " .. problem or problem, 0)
end

---@private
---@param players wits.Agent[]
---@param cell number
function Explorer:describe(players, cell)
  local core, world = self.internals.core, self.internals.world
  local scene, ran, novelty = self.internals.scene.scripts.definition, true, nil
  if self.novelty and core.steps() > 0 then
    ran, novelty = core.observe(novelty_of, self.novelty, world)
  end
  self.touched = false
  if not ran then
    self.complaint = self.complaint or ("%s (in novelty, tick %d)"):format(novelty, world:ticks())
    return
  end
  local roots = { self.reads.lately, world.data or {}, scene.update }
  core.note_features(self.features, self.usual, players, roots, novelty, cell)
end

---@private
---@param controls string
function Explorer:apply(controls)
  holds.perform(self.controls, controls, self.internals.input)
  self.controls, self.touched = controls, true
  self.detectors:note_input(self.step)
end

---@param order wits.PlayOrder
---@return boolean
local function is_late(order)
  return order.deadline ~= nil and (clock() > order.deadline or system.signal() ~= nil)
end

---@private
---@param order wits.PlayOrder
---@return boolean
function Explorer:must_stop(order)
  return self.detectors.faulted
    or self.finished
    or self.complaint ~= nil
    or self.late
    or order.goal ~= nil and self.detectors:has_sighted(order.goal)
end

---Looks fall on the same steps however the holds are cut, so a line that is played again sees the
---same things.
---@private
---@param order wits.PlayOrder
function Explorer:look(order)
  local step, detectors, players = self.step, self.detectors, self:find(order.players)
  if step % DETECT == 0 then detectors:look(players) end
  local is_due = order.players[1]
    or self.touched
    or step % (order.sparse and 2 * IDLE_LOOK or IDLE_LOOK) == 0
  if order.explores and is_due and not detectors.faulted then
    self:describe(players, order.players.cell or CELL)
  end
  self.reads:forget()
  self.late = is_late(order)
end

---@private
---@param order wits.PlayOrder
---@param controls string
---@param ticks integer
---@return boolean whole
function Explorer:hold(order, controls, ticks)
  local world, steps, played = self.internals.world, self.internals.core.steps, self.played
  local first = self.step
  local step, last, interval = first, first + ticks, order.sparse and DETECT or LOOK
  if controls ~= self.controls then self:apply(controls) end
  while step < last and not self:must_stop(order) do
    local next_look, start = step + interval - step % interval, clock()
    local stepped, message =
      pcall(world.step, world, (last < next_look and last or next_look) - step)
    self.seconds = self.seconds + clock() - start
    if not (stepped or self.detectors.faulted) then self.detectors:add_fault(tostring(message)) end
    step, self.finished = steps()
    self.step = step
    if step == next_look then self:look(order) end
  end
  local count = #played
  played[count + 1], played[count + 2] = controls, step - first
  return step == last
end

---@private
---@param order wits.PlayOrder
---@return boolean whole
function Explorer:improvise(order)
  if not order.random then return self:hold(order, "", order.ticks) end
  math.randomseed(order.random)
  local players = order.players
  local bot = Bot.new(self.internals, self.reads, self.controls, players.cell or CELL, order.ticks)
  local last, player, whole = self.step + order.ticks, nil, true
  while whole and self.step < last do
    if players[1] and not (player and player:exists()) then player = self:find(players)[1] end
    local controls, ticks = bot:next(player)
    whole = self:hold(order, controls, self.step + ticks < last and ticks or last - self.step)
  end
  return whole
end

---@param order wits.PlayOrder
---@return wits.Played
function Explorer:play(order)
  local detectors, from, whole = self.detectors, self.step, true
  self.played, self.late = {}, is_late(order)
  for _, hold in ipairs(holds.decode(order.input or "")) do
    local ticks = math.min(hold.ticks, (order.to or math.maxinteger) - self.step)
    if ticks <= 0 or not whole then break end
    whole = self:hold(order, hold.controls, ticks)
  end
  if whole and order.ticks then whole = self:improvise(order) end
  local result = {
    from = from,
    step = self.step,
    ended = detectors.faulted or self.finished,
    sightings = detectors.sightings,
    parts = detectors.parts,
    features = self.features,
    keys = self.reads.keys,
    pointer = self.reads.pointer,
    seconds = self.seconds,
    complaint = self.complaint,
  }
  result.cut = not (whole or result.ended) or nil
  self.features, self.seconds = {}, 0
  detectors:clear()
  return result
end

---Most lines bring no news, and nobody asks for theirs.
---@return string input of the latest line
function Explorer:input()
  local played, list = self.played, {}
  for i = 1, #played, 2 do
    holds.add(list, played[i] --[[@as string]], played[i + 1] --[[@as integer]])
  end
  return holds.encode(list)
end

---@param players wits.Players
---@return boolean
function Explorer:has_player(players) return self:find(players)[1] ~= nil end

---@return string[] controls each of those that the scene has read, on its own
function Explorer:choices()
  local choices = table.move(self.reads.keys, 1, #self.reads.keys, 1, {})
  local walker = Walker.new(self.internals, CELL)
  math.randomseed(1)
  for _ = 1, self.reads.pointer and 4 or 0 do
    local x, y = walker:any_spot()
    table.insert(choices, holds.pointer(x, y, true))
  end
  return choices
end

---@return table<integer, number[]> positions by id
---@return integer ticks
function Explorer:positions()
  local positions = {}
  for _, agent in ipairs(self.internals.world:agents()) do
    positions[identify(agent)] = { agent:position() }
  end
  return positions, self.internals.world:ticks()
end

---@param id integer
---@param brainless boolean whether only an agent with no brain will do
---@return wits.PlayerId?
function Explorer:identity(id, brainless)
  local world, agent = self.internals.world, self.internals.core.agent_with_id(id)
  if not agent or brainless and agent:state() then return nil end
  local _, name = identify(agent)
  if name and world:find(name) == agent then return { name = name } end
  for _, tag in ipairs(self.internals.core.tags_of(agent)) do
    if #world:agents(tag) == 1 then return { tag = tag } end
  end
  return { id = id }
end

function Explorer:drop_properties() properties.install(self.internals, {}) end

---From now on, a property that changes the world is a complaint. This slows every tick greatly.
function Explorer:watch_properties()
  local internals = self.internals
  local stand_ins = side_effects.watch(internals, function(change)
    local complaint = ("%s: %s (tick %d)"):format(
      change.where,
      change.text,
      internals.world:ticks()
    )
    self.complaint = self.complaint or complaint
  end)
  self.novelty = stand_ins.novelty
  properties.install(internals, stand_ins)
end

---What the search needs to know of a scene.
---@class wits.Survey
---@field sometimes string[] their names
---@field has_properties boolean
---@field seed? integer the scene's own
---@field handles_faults boolean whether it has an `on_fault`
---@field agents integer at the start
---@field tick number seconds
---@field complaint? string if a property changes the world
---@field outlines? wits.Outline[]

---It calls the properties, so it may spoil the run.
---@return wits.Survey
function Explorer:survey()
  local scene, status = self.internals.scene.scripts.definition, self.internals.core.status()
  local change = side_effects.find(self.internals)
  return {
    sometimes = misuse.keys(scene.sometimes or {}),
    has_properties = (scene.always or scene.sometimes or scene.novelty) ~= nil,
    seed = (scene.world or {}).seed,
    handles_faults = (scene.world or {}).on_fault ~= nil,
    agents = status.agents,
    tick = status.tick,
    complaint = change and change.where .. ": " .. change.text,
  }
end

return Explorer
