-- Shares the runs of a sweep among workers.
local Worker = require "wits.app.worker"
local process = require "wits.platform.process"
local system = require "wits.platform.system"

local PATIENCE = 0.2 -- seconds between signs of life

---@alias wits.Shift { worker: wits.Worker, index: integer }

---@type metatable
local SHIFTS = {
  __close = function(shifts)
    for _, shift in ipairs(shifts) do
      shift.worker.link:close()
    end
  end,
}

---@param shifts wits.Shift[]
---@return wits.Shift? shift one whose run has ended
local function await(shifts)
  local links = {}
  for position, shift in ipairs(shifts) do
    links[position] = shift.worker.link
  end
  local position = process.ready(links, PATIENCE)
  return position and table.remove(shifts, position)
end

---Iterates over the runs as they end, giving each one's index and row, and `false` now and then
---while none does. It stops at Ctrl-C.
---@param plan wits.Plan
---@param indexes integer[]
---@param jobs integer
---@return (fun(): integer|false|nil, wits.Row), nil, nil, table
return function(plan, indexes, jobs)
  local shifts, started = setmetatable({}, SHIFTS), 0
  local function assign(worker)
    if started == #indexes then return worker and worker.link:close() end
    worker, started = worker or Worker.start(), started + 1
    worker:ask("sweep.run", plan:settings_of(indexes[started]), plan.seconds)
    table.insert(shifts, { worker = worker, index = indexes[started] })
  end
  for _ = 1, jobs do
    assign(nil)
  end

  local function next_result()
    if not shifts[1] or system.signal() then return nil end
    local shift = await(shifts)
    if not shift then return false end
    local reply = shift.worker:reply()
    if reply.died and system.signal() then return nil end
    assign(not reply.died and shift.worker or nil)
    local outcome = reply.value or { fault = reply.failure.message:match "[^\n]*" }
    return shift.index, plan:row_of(shift.index, outcome)
  end
  return next_result, nil, nil, shifts
end
