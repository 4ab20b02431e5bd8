-- Decides which watched tables to compare when control passes between the host and the scripts.
--
-- Comparing them all at every call would take quadratic time in a crowd. So each step has a budget
-- of comparisons. Once that is spent, a call compares only a few tables near it: those that its
-- arguments and the globals lead to.

local BUDGET, NEAR_TABLES = 2000000, 32
-- Most of a host's functions assign only to near tables, so they share a much smaller budget. Past
-- that, each is on trial for some more comparisons, and for ever once it has assigned further off.
local SHARED_BUDGET, TRIAL = 4096, 400000

---@alias wits.ScanTrial { left: number }
---@alias wits.ScannedCall { arguments: wits.Values, trial: wits.ScanTrial }

---@class wits.Scanner
---@field globals table the host's
---@field private watch wits.Watch
---@field private variables wits.RecordedVariables
---@field private call wits.ScannedCall the one under way
---@field private trials table<function|string, wits.ScanTrial>
---@field private between_steps integer comparisons since the last step
---@field private in_functions integer comparisons in the host's functions, in this step
local Scanner = {}
Scanner.__index = Scanner

---@param watch wits.Watch
---@param variables wits.RecordedVariables
---@return wits.Scanner
function Scanner.new(watch, variables)
  local self = { watch = watch, variables = variables, between_steps = 0, in_functions = 0 }
  self.call = { arguments = { n = 0 }, trial = { left = 0 } }
  self.globals, self.trials = {}, setmetatable({}, { __mode = "k" })
  return setmetatable(self, Scanner)
end

function Scanner:renew_between_steps() self.between_steps = 0 end

function Scanner:renew_in_functions() self.in_functions = 0 end

---Closures with the same code share one.
---@private
---@param fn function
---@return wits.ScanTrial
function Scanner:trial_of(fn)
  local trials = self.trials
  if trials[fn] then return trials[fn] end
  local info = debug.getinfo(fn, "S")
  local code = info.what == "C" and fn or info.short_src .. ":" .. info.linedefined
  trials[code] = trials[code] or { left = TRIAL }
  trials[fn] = trials[code]
  return trials[fn]
end

---@param arguments wits.Values
---@param fn? function the host's, if a script is calling one
---@return wits.ScannedCall outer for `leave`
function Scanner:enter(arguments, fn)
  local outer = self.call
  self.call = { arguments = arguments, trial = fn and self:trial_of(fn) or outer.trial }
  return outer
end

---@param outer wits.ScannedCall
function Scanner:leave(outer) self.call = outer end

---@private
---@param in_function boolean
---@return boolean afforded a comparison of every table
function Scanner:spend(in_function)
  local cost, trial = self.watch.count, self.call.trial
  if not in_function then
    if self.between_steps >= BUDGET then return false end
    self.between_steps = self.between_steps + cost
    return true
  end
  if self.in_functions + cost > SHARED_BUDGET then
    if self.in_functions >= BUDGET or trial.left <= 0 then return false end
    trial.left = trial.left - cost
  end
  self.in_functions = self.in_functions + cost
  return true
end

---@private
---@return table[]
function Scanner:changed_near()
  return self.watch:changed_near(self.call.arguments, self.globals, NEAR_TABLES)
end

---@param in_function boolean whether one of the host's is running
---@return table[] changed those that may differ from their copies
function Scanner:changed(in_function)
  if not self:spend(in_function) then return self:changed_near() end
  self.variables:refresh()
  return self.watch:changed()
end

---The same, where the changes are the host's.
---@param in_function boolean
---@return table[]
function Scanner:assigned(in_function)
  local changed = self:changed(in_function)
  if in_function and changed[1] and #changed > #self:changed_near() then
    self.call.trial.left = math.huge
  end
  return changed
end

return Scanner
