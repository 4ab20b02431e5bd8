-- Where the user wants the run to stop.

local MOST_LISTENED_TO = 2000 -- agents; a larger world is listened to only with a reason
local BROKE_DOWN = { holders = {}, problem = "it ran too long, or out of memory", runaway = true }

---@class wits.UserBreakpoint: wits.Breakpoint
---@field hits? integer
---@field holders? table<integer, true> those that a condition last held for
---@field problem? string a condition's last error
---@field once? boolean whether it goes at the next pause

---@class wits.Breakpoints
---@field list wits.UserBreakpoint[]
---@field private workbench wits.Workbench
local Breakpoints = {}
Breakpoints.__index = Breakpoints

---@param workbench wits.Workbench
---@return wits.Breakpoints
function Breakpoints.new(workbench)
  local self = { workbench = workbench, list = {} }
  return setmetatable(self, Breakpoints)
end

---@param place wits.Breakpoint its machine, and its state, action or edge
---@return integer? position
function Breakpoints:find(place)
  for position, other in ipairs(self.list) do
    local same = other.machine == place.machine and other.state == place.state
    if same and other.edge == place.edge and other.action == place.action then return position end
  end
end

---@param place wits.UserBreakpoint
function Breakpoints:toggle(place)
  local position = self:find(place)
  if position then
    table.remove(self.list, position)
  else
    table.insert(self.list, place)
  end
end

function Breakpoints:drop_passing_ones()
  for position = #self.list, 1, -1 do
    if self.list[position].once then table.remove(self.list, position) end
  end
end

---Tells the run what to look out for. It may have been restarted or rewound since the last time.
function Breakpoints:post()
  local workbench = self.workbench
  local wanted = self.list[1] or workbench.viewport.selected or workbench.dock.open.diagram
  local listen = wanted and true or workbench.connection.status.agents <= MOST_LISTENED_TO
  workbench:ask("watch", listen, self.list)
end

---@param hit wits.Hit
---@return string
local function describe(hit)
  local record = hit.record
  local who = ("%s #%d"):format(
    type(record.name) == "string" and record.name or "agent",
    record.agent
  )
  if record.kind == "despawn" then return who .. " despawned" end
  if hit.label then return ("%s: starts %s"):format(who, hit.label) end
  local what = record.from and record.from .. " → " .. record.to or record.to or record.state
  local cause = record.event and " on " .. record.event or ""
  return ("%s: %s%s%s"):format(who, what, cause, record.where and " (" .. record.where .. ")" or "")
end

---A condition that runs away is switched off, or it would stall every tick. So is one that changes
---a field, or the run would differ from its replay.
---@param breakpoint wits.UserBreakpoint
---@return integer[] holders
function Breakpoints:test(breakpoint)
  local verdict = BROKE_DOWN
  local change = self.workbench.session.side_effects:watch(
    breakpoint,
    function()
      verdict = self.workbench:ask("condition", breakpoint.code, breakpoint.agent) or BROKE_DOWN
    end
  )
  if change then
    verdict = { holders = {}, problem = "it must not change the world, but after it " .. change }
  end
  breakpoint.problem = verdict.problem
  if verdict.runaway or change then
    breakpoint.off = true
    self.workbench:notify(
      ("switched off the breakpoint %s: %s"):format(breakpoint.code, verdict.problem),
      true
    )
  end
  return verdict.holders
end

---A condition stops the run when it comes to hold for someone, not while it holds.
---@private
---@param breakpoint wits.UserBreakpoint
---@return integer? holder
function Breakpoints:new_holder(breakpoint)
  local before, first = breakpoint.holders or {}, nil
  breakpoint.holders = {}
  for _, id in ipairs(breakpoint.off and {} or self:test(breakpoint)) do
    breakpoint.holders[id], first = true, first or not before[id] and id or nil
  end
  return first
end

---Call it after each tick, and after edits.
---@return string? reason to stop
---@return integer? agent
function Breakpoints:check()
  local hit, stop, reason, agent = self.workbench:ask("hit"), nil, nil, nil
  if hit then
    stop, reason, agent = self.list[hit.breakpoint], describe(hit), hit.record.agent
  end
  for _, breakpoint in ipairs(self.list) do
    local holder = breakpoint.code and self:new_holder(breakpoint)
    if holder and not stop then
      stop, reason, agent = breakpoint, breakpoint.code, holder > 0 and holder or nil
    end
  end
  if stop then stop.hits = (stop.hits or 0) + 1 end
  return reason, agent
end

return Breakpoints
