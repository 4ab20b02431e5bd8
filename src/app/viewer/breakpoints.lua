-- Where the user wants the run to stop.

local MOST_LISTENED_TO = 2000 -- agents; a larger world is listened to only with a reason

---@class wits.UserBreakpoint: wits.Breakpoint
---@field hits? integer
---@field holds? boolean|string a condition's last value, or its error
---@field once? boolean whether it goes at the next pause

---@class wits.Breakpoints
---@field list wits.UserBreakpoint[]
---@field private viewer wits.Viewer
local Breakpoints = {}
Breakpoints.__index = Breakpoints

---@param viewer wits.Viewer
---@return wits.Breakpoints
function Breakpoints.new(viewer)
  local self = { viewer = viewer, list = {} }
  return setmetatable(self, Breakpoints)
end

---@param place wits.Breakpoint its machine, and its state or edge
---@return integer? position
function Breakpoints:find(place)
  for position, other in ipairs(self.list) do
    local same = other.machine == place.machine and other.state == place.state
    if same and other.edge == place.edge then return position end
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
  local viewer = self.viewer
  local wanted = self.list[1] or viewer.stage.selected or viewer.dock.open.diagram
  local listen = wanted ~= nil and wanted ~= false
  viewer:ask("post_lookout", listen or viewer.session.status.agents <= MOST_LISTENED_TO, self.list)
end

---@param record wits.Record
---@return string
local function describe(record)
  local who = ("%s #%d"):format(
    type(record.name) == "string" and record.name or "agent",
    record.agent
  )
  if record.kind == "despawn" then return who .. " despawned" end
  local what = record.from and record.from .. " → " .. record.to or record.to or record.state
  local cause = record.event and " on " .. record.event or ""
  return ("%s: %s%s%s"):format(who, what, cause, record.where and " (" .. record.where .. ")" or "")
end

---Call it after each tick. A condition stops the run when it comes to hold, not while it holds.
---@return string? reason to stop
---@return integer? agent
function Breakpoints:check()
  local report, stop, reason, agent = self.viewer:ask("breakpoints"), nil, nil, nil
  for position, holds in pairs(report and report.conditions or {}) do
    local breakpoint = self.list[position]
    if holds == true and breakpoint.holds ~= true then
      stop, reason, agent = breakpoint, breakpoint.code, breakpoint.agent
    end
    breakpoint.holds = holds
  end
  local hit = report and report.hit
  if hit then
    stop, reason, agent = self.list[hit.breakpoint], describe(hit.record), hit.agent
  end
  if stop then stop.hits = (stop.hits or 0) + 1 end
  return reason, agent
end

return Breakpoints
