-- wits.pick. The binding does the work, and takes notes only for an agent that is being watched.
local worlds = require "wits.world"

local identify = require("wits.core").identify

---What became of one candidate. One with no objection and no score cost more than the best.
---@class wits.PickNote
---@field x number
---@field y number
---@field cost number
---@field id? integer of an agent
---@field objection? "gone"|"min"|"max"|"claimed"|"hidden_from"|"visible_from"|"filter"
---@field score? number

---@class wits.PickNotes: { [integer]: wits.PickNote }
---@field cell number metres
---@field tick integer
---@field best? wits.PickNote
---@field cut boolean whether there may have been more candidates than it lists

---@class wits.PickWatch
---@field id integer the agent
---@field latest? wits.PickNotes
---@field on_start? fun()
---@field on_end? fun(notes: wits.PickNotes, options: wits.PickOptions, best: any)

return function(agent, options)
  local core, internals = worlds.core_of(agent, "pick"), worlds.internals(agent.world)
  local watch = internals.pick_watch
  if not (watch and watch.id == identify(agent)) then return core.pick(agent, options) end

  local notes = { tick = internals.world:ticks() }
  if watch.on_start then watch.on_start() end
  local best, cost = core.pick(agent, options, notes)
  watch.latest = notes
  if watch.on_end then watch.on_end(notes, options, best) end
  if best then return best, cost end
  return nil
end
