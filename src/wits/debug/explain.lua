-- Runs one step with a probe on one agent, and tells what its brain did and why. It leaves
-- wrappers behind, so the run has to be restored afterwards.
local core = require "wits.core"
local function_names = require "wits.machine.function_names"
local nodes = require "wits.machine.nodes"
local outline = require "wits.machine.outline"
local plan = require "wits.machine.plan"
local value_text = require "wits.debug.value_text"

local MOST_ROWS, LONGEST_LINE = 400, 200
local QUERIES = [[nearest within count_within distance can_see in_state time_in_state has_tag exists
  order go_to find raycast path is_wall random key_down key_pressed claimants]]
local VERDICTS = {
  holds = "taken",
  fails = "not taken: its sense does not hold",
  refused = "not taken: its guard said no",
  ["already there"] = "not taken: already there",
}
local NO_PLAN = { fails = "nothing can give %s", refused = "no order of its steps gives %s" }
local RULED_OUT = { claimed = "by claims", gone = "gone" } -- the rest are options of `pick`
local NEWS = {
  ignored = "'%s' is ignored: no active state handles it",
  refused = "'%s' is refused by its guards",
  action = "action %s starts",
  success = "action %s succeeds",
  failure = "action %s fails",
  abort = "action %s is aborted",
}
local WEIGHING = { guard = true, sense = true, filter = true } -- roles that lead up to an edge

---@class wits.Reason
---@field kind "call"|"line"|"query"|"result"|"sense"|"edge"|"news"
---@field text string
---@field depth integer
---@field where? string "file:line"
---@field holds? boolean
---@field times? integer how often a line ran, if more than once

---@class wits.Explanation: { [integer]: wits.Reason }
---@field tick integer
---@field cut? boolean whether there was more than it holds

---@class wits.Explainer
---@field internals wits.Internals
---@field agent wits.Agent
---@field rows wits.Explanation
---@field call? { role: string, thread: thread, shown: table<string, wits.Reason> } under way
---@field weighed? integer the first row of what leads up to the next edge
---@field guarded? integer the row of the latest guard
---@field picks? integer how many are under way; their queries would flood the rows
---@field sources table<string, string[]|false> lines, by chunk name
local Explainer = {}
Explainer.__index = Explainer

---@return integer position
function Explainer:add(kind, depth, text, where, holds)
  local rows = self.rows
  rows.cut = #rows >= MOST_ROWS or nil
  if rows.cut then return #rows + 1 end
  rows[#rows + 1] = { kind = kind, depth = depth, text = text, where = where, holds = holds }
  return #rows
end

local function listed(...)
  local words = table.pack(...)
  for i = 1, words.n do
    words[i] = value_text.describe(words[i])
  end
  return table.concat(words, ", ")
end

---@return string[]|false lines of one of the scene's own files
function Explainer:lines_of(chunk)
  if self.sources[chunk] == nil then
    local text, lines = self.internals.scene and self.internals.scene:source(chunk), {}
    for line in (text or ""):gmatch("[^\n]*") do
      lines[#lines + 1] = line
    end
    self.sources[chunk] = text and lines or false
  end
  return self.sources[chunk]
end

---A hook. A line that runs again within one call, as in a loop, is only counted.
function Explainer:on_line(chunk, number)
  local lines, shown = self:lines_of(chunk), self.call.shown
  if not (lines and lines[number]) then return end
  local where, text = ("%s:%d"):format(chunk:sub(2), number), lines[number]:match("%S.*") or ""
  if shown[where] then
    shown[where].times = (shown[where].times or 1) + 1
  elseif not text:find("^end[%s,)}]*$") then
    shown[where] = self.rows[self:add("line", 1, text:sub(1, LONGEST_LINE), where)]
  end
end

function Explainer:on_call(role, state, thread, script, other)
  local name = (role == "sense" or role == "filter") and function_names.of(script)
  local verb = name and role .. " " .. name or role
  if other then verb = ("%s on %s"):format(verb, listed(other)) end
  if type(script) == "thread" and role ~= "close" then verb = verb .. " goes on" end
  local position = self:add("call", 0, ("%s: %s"):format(state or "machine", verb))
  self.weighed = WEIGHING[role] and (self.weighed or position) or nil
  self.guarded = role == "guard" and position or nil
  self.call = { role = role, thread = thread, shown = {} }
  debug.sethook(thread, function(_, number)
    if self.rows.cut or not self.call then return debug.sethook() end
    self:on_line(debug.getinfo(2, "S").source, number)
  end, "l")
end

function Explainer:on_reply(fine, yes, suspended, event, value, number)
  local role = self.call.role
  debug.sethook(self.call.thread)
  self.call, self.picks = nil, nil
  if not fine then
    self:add("result", 1, "fails with an error", nil, false)
  elseif suspended then
    self:add("result", 1, "waits")
  elseif event then
    self:add("result", 1, "gives " .. (value == nil and listed(event) or listed(event, value)))
  elseif role == "number" or role == "score" or role == "notice" then
    self:add("result", 1, "gives " .. listed(number))
  elseif WEIGHING[role] then
    self:add("result", 1, yes and "gives yes" or "gives no", nil, yes)
  end
end

local function within(range) return range < math.huge and (" within %.4g m"):format(range) or "" end

---@param self wits.Explainer
---@param finding wits.Memory?
local function describe_awareness(self, holds, finding)
  if holds and not finding then return "holds" end
  local memory = finding or self.internals.core.memories(self.agent)[1]
  if not memory then return "it remembers nobody" end
  local subject = memory.agent and listed(memory.agent) or "something"
  local text = ("%s at %.2f, by %s"):format(subject, memory.awareness, memory.by)
  return holds and text or "the strongest is " .. text
end

function Explainer:on_sense(kind, holds, tag, amount, elapsed, finding)
  if kind == "function" then return end
  if kind == "perception" then
    self.weighed = nil
    local text = "perceives %s%s: %d in view"
    text = text:format(tag and listed(tag) or "anyone", within(amount), elapsed)
    self:add("sense", 0, text, nil, elapsed > 0)
    return
  end
  local text
  if kind == "aware" then
    text = ("aware %.4g: %s"):format(amount, describe_awareness(self, holds, finding))
  elseif nodes.sense_takes(kind, "seconds") then
    text = ("%s %.4g s: %.4g s so far"):format(kind, amount, elapsed)
  elseif core.sense_kinds[kind].finds then
    local range = nodes.sense_takes(kind, "distance") and within(amount)
    local found = not holds and "nobody" or finding and listed(finding) or "somebody"
    text = ("%s %s%s: %s"):format(kind, tag and listed(tag) or "anyone", range or "", found)
  else
    local nests = nodes.sense_takes(kind, "operand") or nodes.sense_takes(kind, "operands")
    local operands = nests and "(…)" or ""
    text = ("%s%s: %s"):format(kind, operands, holds and "holds" or "does not hold")
  end
  local position = self:add("sense", 0, text, nil, holds)
  self.weighed = self.weighed or position
end

function Explainer:on_claim(outcome, what)
  local verdict = outcome == "holds" and "granted" or "taken"
  local text = what == nil and "claim: nothing to claim"
    or ("claim %s: %s"):format(listed(what), verdict)
  self:add("sense", 0, text, nil, outcome == "holds")
end

function Explainer:on_plan(outcome, machine, state, place, cost, missing_yes, missing_no, ...)
  local tree = outline.of(self.internals.machines.list[machine + 1].machine).states[state].tree
  local node, steps, verdict = outline.nodes_of(assert(tree))[place], {}, "the facts meet the goal"
  for position, step in ipairs { ... } do
    steps[position] = outline.action_in(node[step]) or node[step].label
  end
  if NO_PLAN[outcome] then
    local missing = { yes = missing_yes, no = missing_no }
    verdict = NO_PLAN[outcome]:format(plan.describe_facts(missing, node.names))
  elseif steps[1] then
    verdict = ("%s (cost %.4g)"):format(table.concat(steps, " → "), cost)
  end
  self:add("sense", 0, node.label .. ": " .. verdict, nil, not NO_PLAN[outcome])
end

---@param notes wits.PickNotes
---@param options wits.PickOptions
function Explainer:on_pick(notes, options, best)
  self.picks = self.picks and self.picks > 1 and self.picks - 1 or nil
  if self.picks then return end
  local counts, objections = {}, {}
  for _, note in ipairs(notes) do
    local objection = note.objection
    if objection and not counts[objection] then table.insert(objections, objection) end
    if objection then counts[objection] = (counts[objection] or 0) + 1 end
  end
  local among = ("%d%s %s"):format(
    #notes,
    notes.cut and " or more" or "",
    options.tag and "tagged " .. listed(options.tag) or "cells"
  )
  local answer = best and ("%s, cost %.3g"):format(listed(best), notes.best.cost) or "nil"
  if best and notes.best.score then answer = ("%s, score %.4g"):format(answer, notes.best.score) end
  self:add("query", 2, ("pick among %s → %s"):format(among, answer))
  for i, objection in ipairs(objections) do
    objections[i] = ("%d %s"):format(
      counts[objection],
      RULED_OUT[objection] or ("by " .. objection)
    )
  end
  if objections[1] then self:add("query", 3, "ruled out: " .. table.concat(objections, ", ")) end
end

---The core tells of an edge last, but it reads better above its senses and guard.
function Explainer:on_edge(outcome, machine, position)
  local rows, installed = self.rows, self.internals.machines.list[machine + 1]
  local edge = outline.of(installed.machine).edges[position]
  local first = edge.event and self.guarded or not edge.event and self.weighed or #rows + 1
  local text = ("%s: %s"):format(
    outline.describe_edge(edge):gsub(" %-> ", " → "),
    VERDICTS[outcome]
  )
  self.weighed, self.guarded = nil, nil
  if self:add("edge", 0, text, edge.where, outcome == "holds") > #rows then return end
  table.insert(rows, first, table.remove(rows))
  for i = first + 1, #rows do
    rows[i].depth = rows[i].depth + 1
  end
end

---@param record wits.Record
function Explainer:on_news(record)
  local text = NEWS[record.kind]
  text = text and text:format(record.action or record.event or "")
  if record.kind == "transition" then text = ("now in '%s'"):format(record.to) end
  if record.kind == "despawn" then text = "despawns" end
  self.weighed, self.guarded = nil, nil
  if text then self:add("news", 0, text) end
end

---Has each query among the methods of an agent or a world tell what it gave.
function Explainer:watch_queries(object)
  local methods = debug.getmetatable(object).__index
  for name in QUERIES:gmatch("%S+") do
    local method = methods[name]
    methods[name] = method
      and function(...)
        if not self.call or self.picks or self.rows.cut then return method(...) end
        local results = table.pack(method(...))
        local answer = results.n == 0 and "nil" or listed(table.unpack(results, 1, results.n))
        local asker = (...) ~= self.agent and listed((...)) .. ":" or ""
        self:add(
          "query",
          2,
          ("%s%s(%s) → %s"):format(asker, name, listed(select(2, ...)), answer)
        )
        return table.unpack(results, 1, results.n)
      end
  end
end

---@param server wits.Server
---@param id integer
---@return wits.Explanation?
return function(server, id)
  local world, internals = server.world, server.internals
  local agent = internals.core.agent_with_id(id)
  if not (agent and agent:state()) then return nil end
  local self =
    setmetatable({ internals = internals, agent = agent, rows = {}, sources = {} }, Explainer)
  self:watch_queries(agent)
  self:watch_queries(world)
  internals.tracer:set("explanation", function(record)
    if record.agent == id then self:on_news(record) end
  end)
  internals.pick_watch = {
    id = id,
    on_start = function() self.picks = (self.picks or 0) + 1 end,
    on_end = function(...) self:on_pick(...) end,
  }
  internals.core.set_probe(agent, function(subject, ...) self["on_" .. subject](self, ...) end)
  pcall(world.step, world)
  self.rows.tick = world:ticks()
  return self.rows
end
