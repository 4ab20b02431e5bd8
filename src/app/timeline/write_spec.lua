-- Turns a moment into a busted spec: the input that led to it, and the state that an agent is in.
local Take = require "wits.app.timeline.take"
local literal = require("wits.app.timeline.literal").of
local log = require "wits.app.log"
local statement = require "wits.app.timeline.statement"
local status = require "wits.app.status"

local SPEC = [[
-- A moment from the window: the input that led to it, played against the scene's present scripts.
local wits = require "wits"
require "wits.assert"
%s
describe(%s, function()
  it(%s, function()
    %s
  end)
end)
]]
local FINDER = [[

local function with_id(world, id)
  for _, agent in ipairs(world:agents()) do
    if agent.id == id then return agent end
  end
end
]]

local function is_chord(entry) return entry.key == "left ctrl" or entry.key == "right ctrl" end

---Ways to thin out the input, the most readable first.
---@type (fun(entry: wits.Entry, button: boolean): boolean)[]
local SIEVES = {
  function(entry) return entry.kind ~= "pointer" and not is_chord(entry) end,
  function(entry, button)
    return not is_chord(entry) and (entry.kind ~= "pointer" or entry.down ~= button)
  end,
  function() return true end,
}

---@param timeline wits.Timeline
---@return wits.Entry[]
local function sift(timeline, keeps)
  local input, button, known = {}, false, require("wits.input").known
  for position = 1, timeline.player.count do
    local entry = timeline:take().entries[position]
    if Take.is_input(entry) and (not entry.key or known(entry.key)) and keeps(entry, button) then
      table.insert(input, entry)
    end
    if entry.kind == "pointer" then button = entry.down end
  end
  return input
end

---@param life wits.Biography
---@return string expression
local function subject_of(life, id)
  if life.findable then return ("world:find(%s)"):format(literal(life.name)) end
  return ("with_id(world, %d)"):format(id)
end

---Gives the run an entry, as the spec will.
---@param run wits.Session
---@param entry wits.Entry
---@return string? statement none for an edit that fails, and so changes nothing
local function enact(run, entry)
  local edit = entry.edit
  if not edit then run:advance(0, { entry }) end
  if not (edit and statement.is_possible(entry)) then return statement.of(entry) end
  local life = edit.agent and run:ask("biography", edit.agent)
  if edit.agent and not life or not run:ask("edit", edit) then return nil end
  return statement.of(entry, life and subject_of(life, edit.agent))
end

---@class wits.Rehearsal
---@field statements string[] those after the scene is loaded
---@field hash string
---@field states? string nil after a fault

---Does what the spec will, in a run of its own.
---@param session wits.Session
---@param input wits.Entry[]
---@return wits.Rehearsal
local function rehearse(session, input, id)
  local _ <close> = session:hush()
  local run <close> = session.open(session.settings)
  -- A long step would stop at the scene's finish.
  local stepping = session.status.finished and "for _ = 1, %d do world:step() end"
    or "world:step(%d)"
  local lines = {}
  for i = 1, #input + 1 do
    local step = input[i] and input[i].step or session.status.steps
    if step > run.status.steps then
      table.insert(lines, stepping:format(step - run.status.steps))
    end
    while step > run.status.steps do
      local before = run.status.steps
      run:advance(step - before)
      if run.status.steps == before then log.fail(run.faults[#run.faults]) end
    end
    lines[#lines + 1] = input[i] and enact(run, input[i])
  end
  run:advance(0)
  local life = not run.faults[1] and run:ask("biography", id) or nil
  local states = life and table.concat(life.states, "\n")
  return { statements = lines, hash = run:ask("hash"), states = states }
end

---With the least input that gives the same run.
---@param timeline wits.Timeline
---@return wits.Rehearsal
local function shortest_rehearsal(timeline, id)
  local all = sift(timeline, SIEVES[#SIEVES])
  local whole, tried = rehearse(timeline.session, all, id), { [#all] = true }
  for _, sieve in ipairs(SIEVES) do
    local input = sift(timeline, sieve)
    local other = not tried[#input] and rehearse(timeline.session, input, id)
    if other and other.hash == whole.hash then return other end
    tried[#input] = true
  end
  return whole
end

---@param session wits.Session
local function loading(session)
  local settings = session.settings
  local options = {
    seed = settings.seed,
    interactive = settings.interactive or nil,
    params = next(settings.set) and session:ask("params", settings.set),
    path = settings.path[1] and settings.path,
    limits = settings.limits,
  }
  local rest = next(options) and ", " .. literal(options) or ""
  return ("local world = wits.load(%s%s)"):format(literal(settings.scene), rest)
end

---@param timeline wits.Timeline
---@param id integer an agent's
---@return string? source
---@return boolean|string passes or with no source, why not
return function(timeline, id)
  local session = timeline.session
  local life = session:ask("biography", id) ---@type wits.Biography?
  if not (life and life.states[1]) then
    return nil, "select an agent with a brain to write a spec about"
  end
  local rehearsal, failure = status.try(shortest_rehearsal, timeline, id)
  if failure then
    return nil, "a spec needs the scene's saved scripts to run: " .. failure.message:match("[^\n]*")
  end

  local lines = rehearsal.statements
  table.insert(lines, 1, loading(session))
  for _, state in ipairs(life.states) do
    table.insert(lines, ("assert.in_state(%s, %s)"):format(subject_of(life, id), literal(state)))
  end
  local claim = ("has %s in %s at tick %d"):format(
    life.name or ("agent " .. id),
    table.concat(life.states, " and "),
    session.status.ticks
  )
  local body = table.concat(lines, "\n    ")
  local helper = body:find("with_id(", 1, true) and FINDER or ""
  local source = SPEC:format(helper, literal(session.settings.scene), literal(claim), body)
  return source, rehearsal.states == table.concat(life.states, "\n")
end
