-- Does what a spec of a moment will do, in a run of its own, to find the least input that it needs.
-- That takes as long as the run took, so it is done in a coroutine, which yields all along.
local Session = require "wits.app.session"
local InputLog = require "wits.app.timeline.input_log"
local log = require "wits.app.cli.log"
local statement = require "wits.app.workbench.write_spec.statement"

local is_known_key = require("wits.input").known

local TIME_SLICE = 0.002 -- seconds of running between yields
local ENTRIES_PER_YIELD = 1000

---How a run got to a moment.
---@class wits.InputPrefix
---@field settings wits.SceneSettings
---@field entries wits.Entry[]
---@field count integer how many of them count
---@field step integer
---@field finished boolean

---@class wits.TrialRun
---@field statements string[] those after the scene is loaded
---@field hash string
---@field states? string[] the agent's, if it exists
---@field fault? wits.Problem the first

local function is_chord(entry) return entry.key == "left ctrl" or entry.key == "right ctrl" end

---Ways to thin out the input, the most readable first.
---@type (fun(entry: wits.Entry, button: boolean): boolean)[]
local FILTERS = {
  function(entry) return entry.kind ~= "pointer" and not is_chord(entry) end,
  function(entry, button)
    return not is_chord(entry) and (entry.kind ~= "pointer" or entry.down ~= button)
  end,
}

---@param prefix wits.InputPrefix
---@return wits.Entry[]
local function filtered(prefix, keeps)
  local input, button = {}, false
  for position = 1, prefix.count do
    local entry = prefix.entries[position]
    local is_heard = InputLog.is_input(entry) and (not entry.key or is_known_key(entry.key))
    if is_heard and keeps(entry, button) then table.insert(input, entry) end
    if entry.kind == "pointer" then button = entry.down end
    if position % ENTRIES_PER_YIELD == 0 then coroutine.yield() end
  end
  return input
end

---Gives the run an entry, as the spec will.
---@param run wits.Session
---@param entry wits.Entry
---@return string? statement none for an edit that fails, and so changes nothing
local function apply(run, entry)
  local edit = entry.edit
  if not edit then run:advance(0, { entry }) end
  if not (edit and statement.is_possible(entry)) then return statement.of(entry) end
  local agent = edit.agent and run.connection:request("agent_history", edit.agent)
  if edit.agent and not agent or not run.connection:request("edit", edit) then return nil end
  return statement.of(entry, agent and statement.agent(agent, edit.agent))
end

---@param run wits.Session
---@param step integer
local function run_to(run, step)
  local connection = run.connection
  while connection.status.steps < step do
    local before = connection.status.steps
    run:advance_for(TIME_SLICE, step - before)
    if connection.status.steps == before then log.fail(connection.faults[#connection.faults]) end
    coroutine.yield()
  end
end

---@param prefix wits.InputPrefix
---@param input wits.Entry[]
---@return wits.TrialRun
local function try_input(prefix, input, id)
  local run <close> = Session.open(prefix.settings)
  local connection = run.connection
  -- A long step would stop at the scene's finish.
  local stepping = prefix.finished and "for _ = 1, %d do world:step() end" or "world:step(%d)"
  local lines = {}
  for i = 1, #input + 1 do
    local step = input[i] and input[i].step or prefix.step
    if step > connection.status.steps then
      table.insert(lines, stepping:format(step - connection.status.steps))
    end
    run_to(run, step)
    lines[#lines + 1] = input[i] and apply(run, input[i])
    coroutine.yield()
  end
  run:advance(0)
  local agent, hash = connection:request("agent_history", id), connection:request("hash")
  local states = agent and agent.states
  return { statements = lines, hash = hash, states = states, fault = connection.faults[1] }
end

---@param prefix wits.InputPrefix
---@param id integer an agent's
---@return wits.TrialRun trial with the least input that gives the same run
return function(prefix, id)
  local all = filtered(prefix, function() return true end)
  local whole, tried = try_input(prefix, all, id), { [#all] = true }
  for _, filter in ipairs(FILTERS) do
    local input = filtered(prefix, filter)
    local other = not tried[#input] and try_input(prefix, input, id)
    if other and other.hash == whole.hash then return other end
    tried[#input] = true
  end
  return whole
end
