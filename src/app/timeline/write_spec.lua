-- Turns a moment into a busted spec: the input that led to it, and the state that an agent is in.
local Take = require "wits.app.timeline.take"
local literal = require "wits.app.timeline.literal"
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
local EDITS = 'local edits = require "wits.run.edits"\n'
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

---Does what the spec will, in a run of its own.
---@param session wits.Session
---@param input wits.Entry[]
---@return { hash: string, states: string }? outcome nil if it does not load, or faults
local function rehearse(session, input, id)
  local _ <close> = session:hush()
  return (
    status.try(function()
      local run <close> = session.open(session.settings)
      for i = 1, #input + 1 do
        local step = input[i] and input[i].step or session.status.steps
        while run.status.steps < step and not run.faults[1] do
          run:advance(step - run.status.steps)
        end
        if run.faults[1] then return nil end
        run:advance(0, { input[i] and Take.event_of(input[i]) })
      end
      local life = run:ask("biography", id)
      return { hash = run:ask("hash"), states = life and table.concat(life.states, "\n") }
    end)
  )
end

---The least input that gives the same run.
---@param timeline wits.Timeline
---@return wits.Entry[] input
---@return { hash: string, states: string }? outcome
local function needed_input(timeline, id)
  local all = sift(timeline, SIEVES[#SIEVES])
  local outcome, tried = rehearse(timeline.session, all, id), { [#all] = true }
  for _, sieve in ipairs(outcome and SIEVES or {}) do
    local input = sift(timeline, sieve)
    local other = not tried[#input] and rehearse(timeline.session, input, id)
    if other and outcome and other.hash == outcome.hash then return input, outcome end
    tried[#input] = true
  end
  return all, outcome
end

---@param entry wits.Entry
local function statement_of(entry)
  if entry.edit then return ("edits.apply(world, %s)"):format(literal(entry.edit)) end
  if entry.key then
    return ("world:%s(%s)"):format(entry.down and "press" or "release", literal(entry.key))
  end
  return ("world:point(%s, %s, %s)"):format(literal(entry.x), literal(entry.y), entry.down)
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

---@param session wits.Session
---@param input wits.Entry[]
---@return string[]
local function statements_of(session, input)
  -- A long step would stop at the scene's finish.
  local stepping = session.status.finished and "for _ = 1, %d do world:step() end"
    or "world:step(%d)"
  local lines, now = { loading(session) }, 0
  for i = 1, #input + 1 do
    local step = input[i] and input[i].step or session.status.steps
    if step > now then table.insert(lines, stepping:format(step - now)) end
    lines[#lines + 1], now = input[i] and statement_of(input[i]), step
  end
  return lines
end

---@param timeline wits.Timeline
---@param id integer an agent's
---@return string? source nil unless the agent has a state
---@return boolean? passes it may not, if the scripts have changed since the run began
return function(timeline, id)
  local session = timeline.session
  local life = session:ask("biography", id) ---@type wits.Biography?
  if not (life and life.states[1]) then return nil end
  local input, outcome = needed_input(timeline, id)
  local lines, has_edits = statements_of(session, input), false
  for _, entry in ipairs(input) do
    has_edits = has_edits or entry.kind == "edit"
  end

  local agent = life.findable and ("world:find(%s)"):format(literal(life.name))
  for _, state in ipairs(life.states) do
    local subject = agent or ("with_id(world, %d)"):format(id)
    table.insert(lines, ("assert.in_state(%s, %s)"):format(subject, literal(state)))
  end
  local claim = ("has %s in %s at tick %d"):format(
    life.name or ("agent " .. id),
    table.concat(life.states, " and "),
    session.status.ticks
  )
  local helpers = (has_edits and EDITS or "") .. (agent and "" or FINDER)
  local body = table.concat(lines, "\n    ")
  local source = SPEC:format(helpers, literal(session.settings.scene), literal(claim), body)
  return source, outcome ~= nil and outcome.states == table.concat(life.states, "\n")
end
