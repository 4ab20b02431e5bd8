-- The rows that show a behaviour tree in the inspector: the branch that runs, and why each branch
-- that it is preferred to or chosen over does not. They read only what the last walk left behind.
local outline = require "wits.machine.outline"

---@class wits.TreeRow
---@field depth integer
---@field text string
---@field look "tip"|"running"|"idle"|"failed"|"reason"
---@field score? number
---@field left? integer ticks
---@field note? string
---@field where? string

---@class wits.TreeRows
---@field views table<wits.NodeOutline, wits.NodeView>
---@field [integer] wits.TreeRow
local Rows = {}
Rows.__index = Rows

local CHOOSES = { priority = true, selector = true, utility = true }
local UNSEEN = {}

local function name_of(node) return outline.action_in(node) or node.label end

local function argument_of(node) return node.label:match "^%S+ (.*)" or node.kind end

---By the kind of a node that has failed of its own accord.
---@type table<string, fun(node: wits.NodeOutline): string>
local REASONS = {
  action = function(node) return node.label .. " failed" end,
  condition = function(node) return argument_of(node) .. " does not hold" end,
  cooldown = function() return "it was cooling down" end,
  invert = function(node) return node[1].label .. " succeeded, under invert" end,
  plan = function(node) return "there is no " .. node.label end,
  timeout = function(node) return node.label .. " ran out" end,
}
REASONS.during = REASONS.condition

function REASONS.claim(node)
  return node.resource and node.resource .. " is taken" or "nothing is free for " .. node.label
end

---@param node wits.NodeOutline
---@return wits.NodeView
function Rows:view(node) return self.views[node] or UNSEEN end

---Follows a failure down to where it began.
---@param node wits.NodeOutline
function Rows:add_reasons(node, depth)
  local left, count = node.kind == "cooldown" and self:view(node).left, #self
  for _, child in ipairs((left or node.kind == "plan") and {} or node) do
    if self:view(child).failed then self:add_reasons(child, depth) end
  end
  if #self > count or not REASONS[node.kind] then return end
  local text = left and "cooling down" or REASONS[node.kind](node)
  table.insert(self, { depth = depth, text = text, look = "reason", left = left or nil })
end

---@param node wits.NodeOutline
---@return wits.NodeOutline? cooldown in that branch, which has not ended
function Rows:cooling_in(node)
  if node.kind == "cooldown" and self:view(node).left then return node end
  for _, child in ipairs(node) do
    local found = self:cooling_in(child)
    if found then return found end
  end
end

---A branch that does not run. `failed` is whether it did so when the running one was chosen.
---@param node wits.NodeOutline
function Rows:add_idle(node, depth, failed)
  local score, blamed = self:view(node).score, failed and node or self:cooling_in(node)
  if not (blamed or score) then return end
  local note = score and not failed and "a lower score" or nil
  table.insert(
    self,
    { depth = depth, text = name_of(node), look = "idle", score = score, note = note }
  )
  if blamed then self:add_reasons(blamed, depth + 1) end
end

---@param node wits.NodeOutline one of CHOOSES
function Rows:add_choices(node, depth)
  local is_past_running = false
  for _, child in ipairs(node) do
    local view = self:view(child)
    if view.running then
      is_past_running = node.kind ~= "utility" -- later branches were not tried
      self:add_running(child, depth)
    else
      self:add_idle(child, depth, view.failed and not is_past_running)
    end
  end
end

---A plan's steps in order, with what runs under the present one, and then those that have failed.
---@param node wits.NodeOutline
function Rows:add_plan(node, depth)
  local plan = assert(self:view(node).plan)
  for position, step in ipairs(plan) do
    local is_present, child = position == plan.present, node[step][1]
    local note = position < plan.present and "done" or is_present and "now" or nil
    local text = ("%d. %s"):format(position, name_of(node[step]))
    local look = is_present and "tip" or note and "idle" or "running"
    table.insert(self, { depth = depth, text = text, look = look, note = note })
    if is_present and child.kind ~= "action" and self:view(child).running then
      self:add_running(child, depth + 1)
    end
  end
  for step, failed in ipairs(plan.failed) do
    local row = { depth = depth, text = name_of(node[step]), look = "failed", note = "failed" }
    if failed then
      table.insert(self, row)
      if node[step][1].kind ~= "action" then self:add_reasons(node[step], depth + 1) end
    end
  end
end

---@param node wits.NodeOutline
function Rows:add_running(node, depth)
  local view = self:view(node)
  local tip = not node[1] and node or node.kind == "option" and node[1].kind == "action" and node[1]
  local row = { depth = depth, look = tip and "tip" or "running", score = view.score }
  row.text = view.score and name_of(node) or node.label
  row.left, row.where = view.left, tip and tip.where or nil
  table.insert(self, row)
  if tip then return end
  if node.kind == "plan" then return self:add_plan(node, depth + 1) end
  if CHOOSES[node.kind] then return self:add_choices(node, depth + 1) end
  for _, child in ipairs(node) do
    if self:view(child).running then self:add_running(child, depth + 1) end
  end
end

---@param tree wits.NodeOutline
---@param visit wits.Visit
---@return wits.TreeRow[]
return function(tree, visit)
  local self = setmetatable({ views = {} }, Rows)
  for place, node in ipairs(outline.nodes_of(tree)) do
    self.views[node] = visit.nodes[place]
  end
  if self:view(tree).running then
    self:add_running(tree, 0)
  elseif self:view(tree).failed then
    table.insert(self, { depth = 0, text = tree.label, look = "failed", note = "failed" })
    local add_details = CHOOSES[tree.kind] and Rows.add_choices or Rows.add_reasons
    add_details(self, tree, 1)
  end
  return self
end
