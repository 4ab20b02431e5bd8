-- Every request that the debug server answers, marked as reading the world or changing it.
--
-- A reading request leaves the world's hash alone, so it may be sent at any time, and an error in
-- it harms nothing. A changing one has to be in the input log for a replay to match, and after an
-- error in it the world has to be restored.
local driver = require "wits.debug.driver"
local edits = require "wits.debug.edits"
local field_watch = require "wits.debug.field_watch"
local inspection = require "wits.debug.inspection"
local perception = require "wits.debug.perception"
local picture = require "wits.debug.picture"
local state_diff = require "wits.debug.state_diff"

---@class wits.Request
---@field answer fun(server: wits.Server, ...): any, any
---@field changes? boolean
---@field required? boolean whether a client cannot go on without the answer

local function reading(answer) return { answer = answer } end

local function required(answer) return { answer = answer, required = true } end

local function changing(answer) return { answer = answer, changes = true } end

---@param server wits.Server
---@return string?, wits.Problem?
local function save(server)
  if not server.internals.scene then
    return nil, { message = "save needs a world from wits.load" }
  end
  local text, reason = server.world:save()
  return text, reason and { message = reason }
end

---@type table<string, wits.Request>
return {
  advance = changing(driver.advance),
  edit = changing(edits.apply),
  explain = changing(require "wits.debug.explain"),
  reload = changing(driver.reload),
  watch_field = changing(field_watch.start),

  agent_history = required(inspection.agent_history),
  blame = required(inspection.blame),
  doings = required(inspection.doings),
  field_change = required(field_watch.finish),
  has_callback = required(inspection.has_callback),
  hash = required(inspection.hash),
  last_think = required(inspection.last_think),
  log_refusal = required(edits.log_refusal),
  outlines = required(inspection.outlines),
  params = required(inspection.params),
  places = required(picture.places),
  world_state = required(function(server) return state_diff.capture(server.world) end),

  activity = reading(inspection.activity),
  agent_info = reading(require "wits.debug.agent_info"),
  condition = reading(require "wits.debug.condition"),
  costs = reading(inspection.costs),
  field_number = reading(field_watch.number),
  hit = reading(function(server) return server.monitor:take_hit() end),
  labels = reading(picture.labels),
  last_pick = reading(require "wits.debug.picks"),
  machines = reading(inspection.machines),
  noises = reading(perception.noises),
  overlays = reading(require "wits.debug.overlays"),
  pick = reading(inspection.pick),
  picture = reading(picture.of),
  reads_pointer = reading(inspection.reads_pointer),
  result = reading(require "wits.debug.report"),
  save = reading(save),
  search = reading(inspection.search),
  source = reading(inspection.source),
  transcript = reading(function(server, known) return server.output:since(known) end),
  watch = reading(function(server, ...) server.monitor:watch(...) end),
  world_info = reading(inspection.world_info),
}
